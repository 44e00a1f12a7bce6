preload_sources = files(
  'fl-dispatch.c',
  'fl-entry.c',
  'fl-events.c',
  'fl-hooks.c',
  'fl-launch-hook.c',
  'fl-launch-saver.c',
  'fl-no-decoders.c',
  'fl-objects.c',
)
