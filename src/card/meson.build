card_sources = files(
  'fl-memtest-audit.c',
  'fl-memtest-memory.c',
  'fl-memtest-plan.c',
  'fl-memtest-plant.c',
  'fl-memtest.c',
)

card_uses = [frame_dep]
card_dep = declare_dependency(
  link_with: static_library('fl-card', card_sources,
    dependencies: card_uses,
  ),
  include_directories: '.',
  dependencies: card_uses,
)
