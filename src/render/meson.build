render_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

render_uses = [frame_dep, pangocairo_dep, zlib_dep]
render_dep = declare_dependency(
  link_with: static_library('fl-render', render_sources, dependencies: render_uses),
  include_directories: '.',
  dependencies: render_uses,
)
