cli_sources = files(
  'fl-bench-command.c',
  'fl-capture-command.c',
  'fl-checkup-command.c',
  'fl-command.c',
  'fl-diagnosis-printer.c',
  'fl-list-commands.c',
  'fl-run-command.c',
  'fl-run-request.c',
  'fl-show-command.c',
  'fl-terminal.c',
  'fl-trial.c',
  'main.c',
)
