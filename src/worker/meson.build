worker_sources = files(
  'fl-cl-blocks.c',
  'fl-cl-executor.c',
  'fl-cl-pending.c',
  'fl-cl-query.c',
  'fl-cl.c',
  'main.c',
)
