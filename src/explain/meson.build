explain_sources = files(
  'fl-explain.c',
  'fl-fusing.c',
  'fl-line-values.c',
  'fl-step-place.c',
  'fl-step-tree.c',
  'fl-step-words.c',
  'fl-story-marks.c',
  'fl-story-rows.c',
  'fl-story-step.c',
  'fl-story-words.c',
  'fl-story.c',
  'fl-watch-log.c',
  'fl-watched-device.c',
)

explain_dep = declare_dependency(
  link_with: static_library('fl-explain', explain_sources,
    c_pch: gio_pch,
    dependencies: diagnose_dep,
  ),
  include_directories: '.',
  dependencies: diagnose_dep,
)
