<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.faultline.Faultline" path="/org/faultline/Faultline/">
    <key name="window-width" type="i">
      <default>1280</default>
    </key>
    <key name="window-height" type="i">
      <default>820</default>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
    </key>
    <key name="inspector" type="b">
      <default>true</default>
    </key>
    <key name="device" type="s">
      <default>''</default>
      <summary>The id of the last device; if it is gone, the best one is taken</summary>
    </key>
    <key name="scenario" type="s">
      <default>'explosion'</default>
    </key>
    <key name="view" type="s">
      <default>'overlay'</default>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>URIs, the newest first</summary>
    </key>
  </schema>
</schemalist>
