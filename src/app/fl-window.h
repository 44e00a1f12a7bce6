/* The main window. It owns a workspace, shows it, and offers the actions that change it. Main
 * thread only. */
#pragma once

#include "fl-about.h"
#include "fl-startup.h"

#include <adwaita.h>

#define FL_TYPE_WINDOW (fl_window_get_type ())
G_DECLARE_FINAL_TYPE (FlWindow, fl_window, FL, WINDOW, AdwApplicationWindow)

/* GTK owns the result, as it does every window. @options is not kept. */
FlWindow *fl_window_new (GtkApplication *application, const FlStartupOptions *options);

/* The window owns the result, and closes it when it is closed itself. */
FlWorkspace *fl_window_get_workspace (FlWindow *self);
