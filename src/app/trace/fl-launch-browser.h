/* The searchable list of a trace's launches. Main thread only. */
#pragma once

#include "fl-trace-state.h"

#include <adwaita.h>

#define FL_TYPE_LAUNCH_BROWSER (fl_launch_browser_get_type ())
G_DECLARE_FINAL_TYPE (FlLaunchBrowser, fl_launch_browser, FL, LAUNCH_BROWSER, AdwBin)

/* Call it once. @state must outlive the widget. */
void fl_launch_browser_set_state (FlLaunchBrowser *self, FlTraceState *state);

void fl_launch_browser_begin_search (FlLaunchBrowser *self);
