exec_sources = files(
  'fl-build.c',
  'fl-check-images.c',
  'fl-cpu-references.c',
  'fl-driver-signatures.c',
  'fl-executor.c',
  'fl-expected-origin.c',
  'fl-image-allowance.c',
  'fl-image-variants.c',
  'fl-inspect.c',
  'fl-launch-check.c',
  'fl-layout-check.c',
  'fl-other-poison.c',
  'fl-outputs.c',
  'fl-prepare.c',
  'fl-probe.c',
  'fl-reference.c',
  'fl-resolve-types.c',
  'fl-rewrite.c',
  'fl-stored-type.c',
  'fl-strict.c',
  'fl-type-probe.c',
  'fl-worker-cache.c',
)

exec_resources = gnome.compile_resources('fl-exec-resources', '../../kernels/exec.gresource.xml',
  source_dir: '../../kernels',
  c_name: 'fl_exec',
)

exec_uses = [compare_dep, formats_dep, clc_dep, device_dep]
exec_dep = declare_dependency(
  link_with: static_library('fl-exec', exec_sources, exec_resources, dependencies: exec_uses),
  link_args: '-Wl,--undefined=fl_exec_get_resource',
  include_directories: '.',
  dependencies: exec_uses,
)
