exec_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

exec_resources = gnome.compile_resources('fl-exec-resources', '../../kernels/exec.gresource.xml',
  source_dir: '../../kernels',
  c_name: 'fl_exec',
)

exec_uses = [compare_dep, formats_dep, clc_dep, device_dep]
exec_dep = declare_dependency(
  link_with: static_library('fl-exec', exec_sources, exec_resources, dependencies: exec_uses),
  include_directories: '.',
  dependencies: exec_uses,
)
