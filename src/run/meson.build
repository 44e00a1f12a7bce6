run_sources = files(
  'fl-bench.c',
  'fl-cell.c',
  'fl-checkup.c',
  'fl-findings.c',
  'fl-frame.c',
  'fl-heatmap.c',
  'fl-history.c',
  'fl-run.c',
  'fl-session.c',
  'fl-snapshot.c',
  'fl-soak-audit.c',
  'fl-soak-memory.c',
  'fl-soak-plan.c',
  'fl-soak-plant.c',
  'fl-soak-report.c',
  'fl-soak.c',
  'fl-stepper.c',
  'fl-tally.c',
)

run_uses = [compare_dep, scenarios_dep, device_dep]
run_dep = declare_dependency(
  link_with: static_library('fl-run', run_sources, dependencies: run_uses),
  include_directories: '.',
  dependencies: run_uses,
)
