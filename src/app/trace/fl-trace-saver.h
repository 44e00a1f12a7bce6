/* Saves the trace that is on show, and asks before the program is ended or a trace that matters is
 * lost. Main thread only. */
#pragma once

#include "fl-action-scope.h"

typedef struct _FlTraceSaver FlTraceSaver;

/* It asks before the window closes. A save that is under way keeps the window alive, so free the
 * result when the window is finalised. */
FlTraceSaver *fl_trace_saver_new (FlActionScope *scope);
void fl_trace_saver_free (FlTraceSaver *self);

/* There must be a trace. */
void fl_trace_saver_save (FlTraceSaver *self);

/* Calls @proceed, now or later, once the trace may be replaced; or never, if the user declines.
 * @data must live as long as the window. */
void fl_trace_saver_guard (FlTraceSaver *self, FlRetryFunc proceed, gpointer data);
