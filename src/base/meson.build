base_sources = files(
  'fl-bytes.c',
  'fl-duration.c',
  'fl-error.c',
  'fl-file.c',
  'fl-host.c',
  'fl-later.c',
  'fl-parallel.c',
  'fl-parameter.c',
  'fl-pool.c',
  'fl-resource.c',
  'fl-staging.c',
  'fl-text.c',
  'fl-thread.c',
)

base_uses = [gio_dep, math_dep]
base_dep = declare_dependency(
  link_with: static_library('fl-base', base_sources,
    c_pch: gio_pch,
    c_args: reader_args,
    dependencies: base_uses,
  ),
  include_directories: '.',
  dependencies: base_uses,
)
