<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/faultline">
    <file>opencl-c-base.h</file>
  </gresource>
</gresources>
