/* Seconds on the monotonic clock. Any thread may call these. */
#pragma once

#include <glib.h>

static inline double
fl_seconds_since (gint64 start_us)
{
  return (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
}

static inline gint64
fl_time_after (gint64 start_us, double seconds)
{
  return start_us + (gint64) (seconds * G_USEC_PER_SEC);
}
