/* A run and how it went: what a diagnosis and a bug report start from. Any thread may read one. */
#pragma once

#include "fl-run.h"

/* One on the stack borrows what it names; a copy holds references. */
typedef struct {
  FlDeviceInfo *device;
  FlRunOptions options;    /* Its reference must list the devices. */
  FlFrame *frame;          /* NULL if it gave none. */
  GError *error;           /* What ended it, or NULL. */
  FlSensorSummary sensors; /* Up to its end, which may be long after that frame; may be empty. */

  /* For a launch of a trace. */
  gboolean is_recorded;        /* Its frame is what the program got, and no run of Faultline's. */
  gboolean has_failed_before;  /* It did not end for the program, whatever it has done since. */
  gboolean checks_only_kernel; /* Only the experiments that are of the kernel run. */

  /* For the check that every run gets. */
  FlCheckReport *report; /* Of its case, or NULL. */
  gboolean is_routine;   /* Oclgrind is asked only where it is quick, and the checker fell short. */
  gboolean spares_device; /* Nothing is launched on it. */
} FlRunRecord;

FlRunRecord *fl_run_record_copy (const FlRunRecord *self);
void fl_run_record_free (FlRunRecord *self);
