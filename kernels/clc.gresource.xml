<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/faultline/Faultline/clc">
    <file>built-ins.txt</file>
    <file>checker-arithmetic.cl</file>
    <file>checker-barriers.cl</file>
    <file>checker-memory.cl</file>
    <file>checker-stand-ins.cl</file>
    <file>checker-state.cl</file>
    <file>checker-work-items.cl</file>
    <file>watch.cl</file>
  </gresource>
</gresources>
