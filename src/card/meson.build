card_sources = files(
  'fl-burn-audit.c',
  'fl-burn-details.c',
  'fl-burn-load.c',
  'fl-burn-map.c',
  'fl-burn-plan.c',
  'fl-burn-problem.c',
  'fl-burn-report.c',
  'fl-burn-source.c',
  'fl-burn-units.c',
  'fl-burn-words.c',
  'fl-burn-workload.c',
  'fl-burn.c',
  'fl-checkup-result.c',
  'fl-memtest-audit.c',
  'fl-memtest-memory.c',
  'fl-memtest-plan.c',
  'fl-memtest-plant.c',
  'fl-memtest-report.c',
  'fl-memtest.c',
  'fl-temperature-limit.c',
  'fl-vram-workload.c',
  'fl-vram.c',
)

card_uses = [render_dep]
card_dep = declare_dependency(
  link_with: static_library('fl-card', card_sources,
    c_pch: gio_pch,
    dependencies: card_uses,
  ),
  include_directories: '.',
  dependencies: card_uses,
)
