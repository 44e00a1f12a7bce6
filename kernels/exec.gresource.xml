<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/faultline/Faultline/exec">
    <file>image-allowance.cl</file>
  </gresource>
</gresources>
