/* For tests that run the main loop themselves. */
#pragma once

#include <glib.h>

#define DEADLINE_US (120 * G_TIME_SPAN_SECOND)
/* Far beyond any slowness: a main loop that takes this long is waiting for something. */
#define STALL_US (10 * G_TIME_SPAN_SECOND)

#define WAIT_UNTIL(condition)                                                                      \
  for (gint64 end_us = g_get_monotonic_time () + DEADLINE_US; !(condition); iterate ())            \
  g_assert_cmpint (g_get_monotonic_time (), <, end_us)

static inline void
iterate (void)
{
  gint64 start_us = g_get_monotonic_time ();

  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (1000);
  g_assert_cmpint (g_get_monotonic_time () - start_us, <, STALL_US);
}
