report_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

report_uses = [diagnose_dep, json_dep, archive_dep]
report_dep = declare_dependency(
  link_with: static_library('fl-report', report_sources, report_resources,
    c_args: reader_args,
    dependencies: report_uses,
  ),
  include_directories: '.',
  dependencies: report_uses,
)
