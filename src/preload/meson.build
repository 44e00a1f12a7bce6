preload_sources = files(
  'fl-entry.c',
  'fl-events.c',
  'fl-hooks.c',
  'fl-launch-hook.c',
  'fl-no-decoders.c',
  'fl-objects.c',
  'fl-saver.c',
)
