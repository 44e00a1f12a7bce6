compare_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

compare_uses = [case_dep]
compare_dep = declare_dependency(
  link_with: static_library('fl-compare', compare_sources, dependencies: compare_uses),
  include_directories: '.',
  dependencies: compare_uses,
)
