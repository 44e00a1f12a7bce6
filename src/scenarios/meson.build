scenarios_sources = files(
  'fl-branches.c',
  'fl-explosion-paint.c',
  'fl-explosion-reference.c',
  'fl-explosion.c',
  'fl-great-circle.c',
  'fl-heat-plate.c',
  'fl-heat-reference.c',
  'fl-heat.c',
  'fl-matmul.c',
  'fl-memory.c',
  'fl-own-kernel.c',
  'fl-plant.c',
  'fl-precision.c',
  'fl-scenario.c',
  'fl-vram.c',
)

scenarios_uses = [render_dep]
scenarios_dep = declare_dependency(
  link_with: static_library('fl-scenarios', scenarios_sources, kernel_resources, dependencies: scenarios_uses),
  include_directories: '.',
  dependencies: scenarios_uses,
)
