/* Leads through a check-up, and shows past ones. Closing it only hides it. Main thread only.
 *
 * Signals:
 *   "starting", before it takes a device
 *   "opened" (FlCheckupResult), when the user wants to see a test in the main window */
#pragma once

#include "fl-checkup.h"
#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_CHECKUP_WINDOW (fl_checkup_window_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupWindow, fl_checkup_window, FL, CHECKUP_WINDOW, AdwWindow)

/* @parent is the application's window. Destroying the result stops what it runs. */
FlCheckupWindow *fl_checkup_window_new (GtkWindow *parent, FlWorkspace *workspace);

/* Each shows a past check-up when it has been read, unless one is running. */
void fl_checkup_window_open_stored (FlCheckupWindow *self, const char *id);
void fl_checkup_window_open_file (FlCheckupWindow *self, const char *path);

/* Returns TRUE if nothing is running. Otherwise it asks whether to stop, and if so closes @closing,
 * which is this window or its parent. */
gboolean fl_checkup_window_may_close (FlCheckupWindow *self, GtkWindow *closing);
