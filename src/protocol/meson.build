protocol_sources = files(
  'fl-device-info.c',
  'fl-device-name.c',
  'fl-icd.c',
  'fl-mesa.c',
  'fl-protocol.c',
  'fl-sensor-reading.c',
  'fl-sysfs-cards.c',
)

protocol_uses = [case_dep]
protocol_dep = declare_dependency(
  link_with: static_library('fl-protocol', protocol_sources,
    c_args: reader_args,
    dependencies: protocol_uses,
  ),
  include_directories: '.',
  dependencies: protocol_uses,
)
