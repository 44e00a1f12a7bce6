<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/faultline/Faultline/kernels">
    <file>explosion.cl</file>
    <file>heat.cl</file>
    <file>memory.cl</file>
    <file>plant.cl</file>
    <file>vram.cl</file>
  </gresource>
</gresources>
