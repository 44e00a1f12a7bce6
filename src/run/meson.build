run_sources = files(
  'fl-bench.c',
  'fl-capture-types.c',
  'fl-capture.c',
  'fl-case-source.c',
  'fl-checkup.c',
  'fl-open.c',
  'fl-run.c',
  'fl-scenario-source.c',
  'fl-session.c',
)

run_uses = [card_dep]
run_dep = declare_dependency(
  link_with: static_library('fl-run', run_sources,
    dependencies: run_uses,
  ),
  include_directories: '.',
  dependencies: run_uses,
)
