/* Ctrl+C, and the progress bar. For the main thread. */
#pragma once

#include <gio/gio.h>

#define FL_PROGRESS_INTERVAL_US 100000

/* From now on, Ctrl+C asks for the result so far; a second one, later, ends the program. */
void fl_interrupt_catch (void);
gboolean fl_interrupt_is_requested (void);
GCancellable *fl_interrupt_get_cancellable (void);

/* A bar on standard error, if that is a terminal; only the text for a negative @fraction. */
void fl_progress_show (double fraction, const char *text);
gboolean fl_progress_is_due (void);
void fl_progress_clear (void);
