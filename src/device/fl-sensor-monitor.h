/* Follows one card's sensors, which are read four times a second on a thread and in a worker of
 * their own, so that they go on while the card's OpenCL driver hangs.
 *
 * All monitors of a card share that thread and worker, which stay for a while after the last is
 * freed. So a monitor is cheap, and whoever wants a summary of some time makes one for that time.
 *
 * Any thread may call these, and only fl_sensor_monitor_wait() blocks. Each takes NULL for a
 * monitor that never has a reading. */
#pragma once

#include "fl-device-info.h"
#include "fl-sensor-summary.h"

#include <gio/gio.h>

typedef struct _FlSensorMonitor FlSensorMonitor;

/* NULL if the device has no PCI address, by which its sensors would be found. */
FlSensorMonitor *fl_sensor_monitor_new (const FlDeviceInfo *device);
void fl_sensor_monitor_free (FlSensorMonitor *self);

/* The current reading. It is empty before the first, and when the sensors have not answered for
 * three seconds. */
FlSensorReading fl_sensor_monitor_get_reading (FlSensorMonitor *self);

/* Of all readings since the monitor was made or reset, beginning with the one that was current. */
FlSensorSummary fl_sensor_monitor_get_summary (FlSensorMonitor *self);
void fl_sensor_monitor_reset (FlSensorMonitor *self);

/* Waits until there is a current reading, and returns it. It is empty after @timeout_seconds or a
 * cancellation, and as soon as it is known that the card has no sensors that can be read. */
FlSensorReading fl_sensor_monitor_wait (FlSensorMonitor *self, double timeout_seconds,
                                        GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlSensorMonitor, fl_sensor_monitor_free)
