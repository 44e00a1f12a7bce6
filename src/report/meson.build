report_sources = files(
  'fl-json-diagnosis.c',
  'fl-json.c',
)

report_uses = [diagnose_dep, json_dep]
report_dep = declare_dependency(
  link_with: static_library('fl-report', report_sources, dependencies: report_uses),
  include_directories: '.',
  dependencies: report_uses,
)
