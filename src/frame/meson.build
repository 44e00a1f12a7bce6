frame_sources = files(
  'fl-basis.c',
  'fl-cell-set.c',
  'fl-dissent.c',
  'fl-findings.c',
  'fl-frame-source.c',
  'fl-frame.c',
  'fl-freeze.c',
  'fl-history.c',
  'fl-kernel-check.c',
  'fl-kernels.c',
  'fl-plant.c',
  'fl-run-options.c',
  'fl-simulation-build.c',
  'fl-simulation.c',
  'fl-totals.c',
  'fl-workload.c',
)

kernel_names = []
foreach row : workloads
  kernel_names += '<file>@0@.cl</file>'.format(row[0])
endforeach
kernel_resources = gnome.compile_resources('fl-kernel-resources',
  configure_file(
    input: '../../kernels/kernels.gresource.xml.in',
    output: 'kernels.gresource.xml',
    configuration: {'FILES': ''.join(kernel_names)},
  ),
  source_dir: '../../kernels',
  c_name: 'fl_kernels',
)

frame_uses = [exec_dep]
frame_dep = declare_dependency(
  link_with: static_library('fl-frame', frame_sources, kernel_resources,
    c_pch: gio_pch,
    dependencies: frame_uses,
  ),
  link_args: '-Wl,--undefined=fl_kernels_get_resource',
  include_directories: '.',
  dependencies: frame_uses,
)
