device_sources = files(
  'fl-activity.c',
  'fl-device-choice.c',
  'fl-device-list.c',
  'fl-failure.c',
  'fl-launch-request.c',
  'fl-link.c',
  'fl-load-meter.c',
  'fl-missing-cards.c',
  'fl-pci-names.c',
  'fl-pieces.c',
  'fl-program-table.c',
  'fl-request-queue.c',
  'fl-sensor-monitor.c',
  'fl-sensor-summary.c',
  'fl-sensor-words.c',
  'fl-ssh.c',
  'fl-worker.c',
)

device_uses = [protocol_dep]
device_dep = declare_dependency(
  link_with: static_library('fl-device', device_sources,
    c_pch: gio_pch,
    dependencies: device_uses,
  ),
  include_directories: '.',
  dependencies: device_uses,
)
