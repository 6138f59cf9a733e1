<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-jgfx">
    <comment>jgfx frame capture</comment>
    <icon name="jgfx"/>
    <glob pattern="*.jgfx"/>
    <magic>
      <match type="string" offset="0" value="\x89JGFX\r\n\x1a"/>
    </magic>
  </mime-type>
</mime-info>
