trace_sources = files(
  'fl-call-mistakes.c',
  'fl-demangle.c',
  'fl-launch-ranges.c',
  'fl-memory-mistakes.c',
  'fl-mistake-words.c',
  'fl-mistake.c',
  'fl-packed-program.c',
  'fl-trace-case.c',
  'fl-trace-file.c',
  'fl-trace-records.c',
  'fl-trace-words.c',
  'fl-trace-writer.c',
  'fl-trace.c',
)

trace_uses = [formats_dep, protocol_dep, xxhash_dep]
trace_dep = declare_dependency(
  link_with: static_library('fl-trace', trace_sources,
    c_args: reader_args,
    c_pch: gio_pch,
    dependencies: trace_uses + [zstd_dep, iberty_dep],
  ),
  include_directories: '.',
  dependencies: trace_uses,
)
