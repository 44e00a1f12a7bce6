<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/faultline/Faultline">
    <file>repro-template.c</file>
  </gresource>
</gresources>
