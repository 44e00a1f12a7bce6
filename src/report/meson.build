report_sources = files(
  'fl-anonymise.c',
  'fl-archive.c',
  'fl-c-literal.c',
  'fl-json-diagnosis.c',
  'fl-json-guesses.c',
  'fl-json-story.c',
  'fl-json-trace.c',
  'fl-json.c',
  'fl-markdown.c',
  'fl-open-file.c',
  'fl-recording.c',
  'fl-report-reader.c',
  'fl-report-writer.c',
  'fl-repro-tables.c',
  'fl-repro.c',
  'fl-shrink-source.c',
  'fl-shrink.c',
)

report_uses = [explain_dep, json_dep, archive_dep]
report_dep = declare_dependency(
  link_with: static_library('fl-report', report_sources, report_resources,
    c_pch: gio_pch,
    c_args: reader_args,
    dependencies: report_uses,
  ),
  link_args: '-Wl,--undefined=fl_report_get_resource',
  include_directories: '.',
  dependencies: report_uses,
)
