core_sources = files(
  'fl-buffer.c',
  'fl-case.c',
  'fl-code.c',
  'fl-device-info.c',
  'fl-device-name.c',
  'fl-duration.c',
  'fl-element.c',
  'fl-error.c',
  'fl-file.c',
  'fl-host.c',
  'fl-icd.c',
  'fl-launch.c',
  'fl-parallel.c',
  'fl-parameter.c',
  'fl-pool.c',
  'fl-protocol.c',
  'fl-remark.c',
  'fl-signature.c',
  'fl-staging.c',
  'fl-step.c',
  'fl-text.c',
  'fl-type.c',
)

core_uses = [gio_dep, math_dep]
core_dep = declare_dependency(
  link_with: static_library('fl-core', core_sources,
    c_args: reader_args,
    dependencies: core_uses,
  ),
  include_directories: '.',
  dependencies: core_uses,
)
