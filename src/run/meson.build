run_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

workload_rows = ''
foreach row : workloads
  workload_rows += 'FL_ROW_@1@(@0@)'.format(row[0], row[1])
endforeach

run_uses = [scenarios_dep, card_dep]
run_dep = declare_dependency(
  link_with: static_library('fl-run', run_sources,
    c_args: '-DFL_WORKLOAD_ROWS=' + workload_rows,
    dependencies: run_uses,
  ),
  compile_args: '-include' + meson.current_source_dir() / 'fl-old-names.h',
  include_directories: '.',
  dependencies: run_uses,
)
