/* Lets another thread wake the main loop. Only the main thread makes and frees such a source. */
#pragma once

#include <glib.h>

/* A source on the main loop that calls @func once after any thread has made it ready with
 * g_source_set_ready_time (source, 0). Many such calls come to one. */
GSource *fl_wake_new (GSourceFunc func, gpointer data);
void fl_wake_free (GSource *source);
