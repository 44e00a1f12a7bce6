app_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

app_folders = include_directories(
  '.',
  'card',
  'dialogs',
  'editor',
  'model',
  'trace',
  'viewer',
  'widgets',
)
