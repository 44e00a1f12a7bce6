<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/faultline/Faultline/kernels">
    <file>branches.cl</file>
    <file>explosion.cl</file>
    <file>heat.cl</file>
    <file>matmul.cl</file>
    <file>memory.cl</file>
    <file>plant.cl</file>
    <file>precision.cl</file>
    <file>vram.cl</file>
  </gresource>
</gresources>
