/* A run and how it went: what a diagnosis and a bug report start from. Any thread may read one. */
#pragma once

#include "fl-run.h"

/* One on the stack borrows what it names; a copy holds references. */
typedef struct {
  FlDeviceInfo *device;
  FlRunOptions options; /* Its reference must list the devices. */
  FlFrame *frame;       /* NULL if it gave none. */
  GError *error;        /* What ended it, or NULL. */

  /* For a launch of a trace. */
  gboolean is_recorded;        /* Its frame is what the program got, and no run of Faultline's. */
  gboolean has_failed_before;  /* It did not end for the program, whatever it has done since. */
  gboolean checks_only_kernel; /* Only the experiments that are of the kernel run. */
} FlRunRecord;

FlRunRecord *fl_run_record_copy (const FlRunRecord *self);
void fl_run_record_free (FlRunRecord *self);

/* Whether it is a hang, a crash or a failure of the driver, which can be diagnosed. Other errors,
 * such as bad input or a lack of memory, say nothing about the kernel or the device. */
gboolean fl_error_is_symptom (const GError *error);
