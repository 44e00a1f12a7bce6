render_sources = files(
  'fl-buffer-frame.c',
  'fl-buffer-paint.c',
  'fl-camera.c',
  'fl-caption.c',
  'fl-cell.c',
  'fl-guides.c',
  'fl-heatmap.c',
  'fl-image-file.c',
  'fl-legend.c',
  'fl-palette.c',
  'fl-picture.c',
  'fl-scene.c',
  'fl-snapshot.c',
  'fl-table.c',
  'fl-thumbnail.c',
  'fl-tile-numbers.c',
  'fl-view.c',
)

render_uses = [frame_dep, pangocairo_dep, png_dep]
render_dep = declare_dependency(
  link_with: static_library('fl-render', render_sources,
    c_pch: gio_pch,
    dependencies: render_uses,
  ),
  include_directories: '.',
  dependencies: render_uses,
)
