/* Short help on each job. It needs no file and no other program. Main thread only. */
#pragma once

#include "fl-help-pages.h"

#include <adwaita.h>

#define FL_TYPE_HELP_WINDOW (fl_help_window_get_type ())
G_DECLARE_FINAL_TYPE (FlHelpWindow, fl_help_window, FL, HELP_WINDOW, AdwWindow)

/* @main_window has one help window, and destroys it. */
void fl_help_window_present (GtkWindow *main_window, FlHelpTopic topic);
