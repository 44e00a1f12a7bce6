compare_sources = files(
  'fl-bit-stats.c',
  'fl-diff.c',
  'fl-float-diff.c',
  'fl-pattern.c',
  'fl-shape.c',
)

compare_uses = [case_dep]
compare_dep = declare_dependency(
  link_with: static_library('fl-compare', compare_sources, dependencies: compare_uses),
  include_directories: '.',
  dependencies: compare_uses,
)
