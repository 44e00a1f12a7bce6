run_sources = files(
  'fl-bench.c',
  'fl-capture-types.c',
  'fl-capture-words.c',
  'fl-capture.c',
  'fl-case-frame.c',
  'fl-case-source.c',
  'fl-case-workload.c',
  'fl-checkup.c',
  'fl-open.c',
  'fl-run-loop.c',
  'fl-run.c',
  'fl-session.c',
  'fl-workloads.c',
)

workload_rows = ''
foreach row : workloads
  workload_rows += 'FL_ROW_@1@(@0@)'.format(row[0], row[1])
endforeach

run_uses = [scenarios_dep, card_dep]
run_dep = declare_dependency(
  link_with: static_library('fl-run', run_sources,
    c_pch: gio_pch,
    c_args: '-DFL_WORKLOAD_ROWS=' + workload_rows,
    dependencies: run_uses,
  ),
  include_directories: '.',
  dependencies: run_uses,
)
