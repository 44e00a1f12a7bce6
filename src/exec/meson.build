exec_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

exec_uses = [compare_dep, formats_dep, clc_dep, device_dep]
exec_dep = declare_dependency(
  link_with: static_library('fl-exec', exec_sources,
    dependencies: exec_uses,
  ),
  include_directories: '.',
  dependencies: exec_uses,
)
