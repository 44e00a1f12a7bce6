run_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

run_uses = [card_dep]
run_dep = declare_dependency(
  link_with: static_library('fl-run', run_sources,
    dependencies: run_uses,
  ),
  include_directories: '.',
  dependencies: run_uses,
)
