exec_sources = files(
  'fl-cpu-references.c',
  'fl-executor.c',
  'fl-inspect.c',
  'fl-launch-check.c',
  'fl-outputs.c',
  'fl-reference.c',
  'fl-strict.c',
)

exec_uses = [compare_dep, formats_dep, device_dep]
exec_dep = declare_dependency(
  link_with: static_library('fl-exec', exec_sources,
    dependencies: exec_uses,
  ),
  include_directories: '.',
  dependencies: exec_uses,
)
