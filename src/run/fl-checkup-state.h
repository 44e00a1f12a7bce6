/* What the parts of a running check-up share. */
#pragma once

#include "fl-checkup-result.h"
#include "fl-sensor-monitor.h"

typedef struct _FlCheckup {
  GPtrArray *devices;
  double timeout_seconds;
  void (*save) (gpointer data);
  gpointer save_data;
  FlCheckupResult *results; /* A row for each device. They belong to the check-up's thread. */

  /* It guards all that follows, and is never held while anything waits. */
  GMutex lock;
  FlCheckupRecord *record;
  FlFrame *frame;

  /* Of the device that is being tested; both are NULL between devices. */
  GCancellable *cancellable;
  FlSensorMonitor *monitor;
  GCond device_ended;

  gint64 start_us;
  gint64 device_start_us;
  gint64 step_start_us;
  gint64 expected_end_us;
} FlCheckup;
