/* Keeps the machine awake during a long test, and sends a notification when a run that nobody is
 * watching meets its first fault. Main thread only. */
#pragma once

#include "fl-run-state.h"

#include <gtk/gtk.h>

typedef struct _FlDesktop FlDesktop;

/* @window and @run must outlive the result. */
FlDesktop *fl_desktop_new (GtkWindow *window, FlRunState *run);
void fl_desktop_free (FlDesktop *self);
