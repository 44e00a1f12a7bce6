frame_sources = files(
  'fl-cell.c',
  'fl-findings.c',
  'fl-frame.c',
  'fl-freeze.c',
  'fl-heatmap.c',
  'fl-history.c',
  'fl-judge.c',
  'fl-memtest-report.c',
  'fl-snapshot.c',
  'fl-totals.c',
)

frame_uses = [exec_dep, scenarios_dep]
frame_dep = declare_dependency(
  link_with: static_library('fl-frame', frame_sources,
    dependencies: frame_uses,
  ),
  include_directories: '.',
  dependencies: frame_uses,
)
