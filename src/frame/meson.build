frame_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

frame_uses = [exec_dep, scenarios_dep]
frame_dep = declare_dependency(
  link_with: static_library('fl-frame', frame_sources,
    dependencies: frame_uses,
  ),
  include_directories: '.',
  dependencies: frame_uses,
)
