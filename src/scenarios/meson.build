# The table of scenarios, in the order that users see. Each is fl-ID.c here and ID.cl in kernels/.
scenario_ids = [
  'explosion',
  'heat',
  'memory',
  'vram',
  'branches',
  'matmul',
  'precision',
]

scenario_files = files(
  'fl-explosion-paint.c',
  'fl-explosion-reference.c',
  'fl-great-circle.c',
  'fl-heat-plate.c',
  'fl-heat-reference.c',
  'fl-own-kernel.c',
  'fl-plant.c',
  'fl-scenario.c',
)
scenario_rows = ''
kernel_names = []
foreach id : scenario_ids
  scenario_files += files('fl-@0@.c'.format(id))
  scenario_rows += 'FL_ROW(@0@)'.format(id)
  kernel_names += '<file>@0@.cl</file>'.format(id)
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

scenarios_uses = [protocol_dep, render_dep]
scenarios_dep = declare_dependency(
  link_with: static_library('fl-scenarios', scenario_files, kernel_resources,
    c_args: '-DFL_SCENARIO_ROWS=' + scenario_rows,
    dependencies: scenarios_uses,
  ),
  include_directories: '.',
  dependencies: scenarios_uses,
)
