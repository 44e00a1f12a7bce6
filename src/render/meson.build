render_sources = files(
  'fl-camera.c',
  'fl-caption.c',
  'fl-guides.c',
  'fl-image-file.c',
  'fl-legend.c',
  'fl-palette.c',
  'fl-picture.c',
  'fl-view.c',
)

render_uses = [case_dep, pangocairo_dep, zlib_dep]
render_dep = declare_dependency(
  link_with: static_library('fl-render', render_sources, dependencies: render_uses),
  include_directories: '.',
  dependencies: render_uses,
)
