# The capture library describes devices too.
describe_sources = files('fl-cl-describe.c')

worker_sources = describe_sources + files(
  'fl-cl-blocks.c',
  'fl-cl-device.c',
  'fl-cl-executor.c',
  'fl-cl-launch.c',
  'fl-cl-memory.c',
  'fl-cl-oclgrind-log.c',
  'fl-cl-pending.c',
  'fl-cl-programs.c',
  'fl-cl-query.c',
  'fl-cl-transfer.c',
  'fl-cl.c',
  'fl-sensor-files.c',
  'fl-sensor-hwmon.c',
  'fl-sensor-nvml.c',
  'fl-sensor-request.c',
  'fl-sensor-sysfs.c',
  'main.c',
)
