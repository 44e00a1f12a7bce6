scenario_files = files(
  'fl-explosion-paint.c',
  'fl-explosion-reference.c',
  'fl-great-circle.c',
  'fl-heat-confirm.c',
  'fl-heat-plate.c',
  'fl-heat-reference.c',
  'fl-scenario-check.c',
  'fl-scenario-source.c',
  'fl-scenario-submit.c',
  'fl-scenario-workload.c',
  'fl-scenario.c',
)
foreach row : workloads
  if row[1] == 'scenarios'
    scenario_files += files('fl-@0@.c'.format(row[0]))
  endif
endforeach

scenarios_uses = [render_dep]
scenarios_dep = declare_dependency(
  link_with: static_library('fl-scenarios', scenario_files,
    c_pch: gio_pch,
    dependencies: scenarios_uses,
  ),
  include_directories: '.',
  dependencies: scenarios_uses,
)
