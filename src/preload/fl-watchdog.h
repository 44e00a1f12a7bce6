/* A thread of the library's own, which works while the program does not, and says so when the
 * program has waited long in one call. Any thread may call these. */
#pragma once

#include <glib.h>

/* Is called many times a second. Returns the id of the launch that the program may be waiting for.
 */
typedef guint64 (*FlWatchdogFunc) (void);

/* To be called once. */
void fl_watchdog_start (FlWatchdogFunc func);

/* Around a call that waits. @call is static. */
void fl_watchdog_enter (const char *call);
void fl_watchdog_leave (void);
