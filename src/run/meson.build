run_sources = files(
  'fl-bench.c',
  'fl-case-frame.c',
  'fl-case-source.c',
  'fl-case-workload.c',
  'fl-check-job.c',
  'fl-checkup-step.c',
  'fl-checkup.c',
  'fl-open.c',
  'fl-run-loop.c',
  'fl-run.c',
  'fl-session-report.c',
  'fl-session-state.c',
  'fl-session-thread.c',
  'fl-session.c',
  'fl-workloads.c',
  'guess/fl-guess-contents.c',
  'guess/fl-guess-fit.c',
  'guess/fl-guess-plan.c',
  'guess/fl-guess-search.c',
  'guess/fl-guess-shapes.c',
  'trace/fl-buffer-rows.c',
  'trace/fl-capture-spawn.c',
  'trace/fl-capture.c',
  'trace/fl-case-folder.c',
  'trace/fl-footprint.c',
  'trace/fl-host-check.c',
  'trace/fl-launch-checker.c',
  'trace/fl-launch-mistakes.c',
  'trace/fl-launch-types.c',
  'trace/fl-launch-use.c',
  'trace/fl-mistake-proof.c',
  'trace/fl-trace-cases.c',
  'trace/fl-trace-check.c',
)

workload_rows = ''
foreach row : workloads
  workload_rows += 'FL_ROW_@1@(@0@)'.format(row[0], row[1])
endforeach

run_folders = include_directories('.', 'guess', 'trace')
run_uses = [scenarios_dep, card_dep, trace_dep]
run_dep = declare_dependency(
  link_with: static_library('fl-run', run_sources,
    c_pch: gio_pch,
    c_args: '-DFL_WORKLOAD_ROWS=' + workload_rows,
    include_directories: run_folders,
    dependencies: run_uses,
  ),
  include_directories: run_folders,
  dependencies: run_uses,
)
