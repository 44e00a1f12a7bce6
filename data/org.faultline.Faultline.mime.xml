<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-faultline-case">
    <comment>Faultline case</comment>
    <comment xml:lang="de">Faultline-Fall</comment>
    <comment xml:lang="ru">Тестовый случай Faultline</comment>
    <sub-class-of type="text/plain"/>
    <magic>
      <match type="string" offset="0:512" value="faultline-case "/>
    </magic>
    <glob pattern="*.case"/>
  </mime-type>
  <mime-type type="application/x-faultline-trace">
    <comment>Faultline trace</comment>
    <comment xml:lang="de">Faultline-Aufzeichnung</comment>
    <comment xml:lang="ru">Трасса Faultline</comment>
    <magic priority="80">
      <match type="string" offset="0" value="faultline-trace "/>
    </magic>
    <!-- Other tools use this ending too, and their claim should win. -->
    <glob pattern="*.trace" weight="40"/>
  </mime-type>
</mime-info>
