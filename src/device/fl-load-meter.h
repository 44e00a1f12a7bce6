/* How long a process has been kept waiting for a processor by other work on the machine. */
#pragma once

#include <glib.h>

/* Totals for all threads of a process, at one moment. */
typedef struct {
  gint64 time_us; /* On the monotonic clock. */
  gint64 running_us;
  gint64 waiting_us; /* Ready to run, but without a processor. */
} FlLoadSample;

/* @process_id is in decimal, as GSubprocess gives it. The totals of one that has gone are 0. */
FlLoadSample fl_load_sample_take (const char *process_id);

/* How much sooner an idle machine would have done what the process did between two samples. A
 * process that sleeps loses nothing, nor does one that has all the processors. */
gint64 fl_load_sample_get_lost_us (const FlLoadSample *before, const FlLoadSample *after);
