/* Notices that an earlier instance did not end by itself. A driver may have taken the machine down
 * with it, and running the same work again unasked would do so again. Main thread only. */
#pragma once

#include <glib.h>

/* Returns TRUE after an unclean exit. Other instances that are still running do not count. */
gboolean fl_exit_guard_arm (void);
void fl_exit_guard_disarm (void);
