card_sources = files(
  'fl-checkup-result.c',
  'fl-memtest-audit.c',
  'fl-memtest-memory.c',
  'fl-memtest-plan.c',
  'fl-memtest-plant.c',
  'fl-memtest-report.c',
  'fl-memtest.c',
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
