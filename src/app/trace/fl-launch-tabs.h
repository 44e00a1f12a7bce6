/* Below the picture: the launch's source and arguments, and the program's output. Main thread only.
 */
#pragma once

#include "fl-text-pane.h"
#include "fl-trace-state.h"

#include <adwaita.h>

#define FL_TYPE_LAUNCH_TABS (fl_launch_tabs_get_type ())
G_DECLARE_FINAL_TYPE (FlLaunchTabs, fl_launch_tabs, FL, LAUNCH_TABS, AdwBin)

/* Call it once. @state must outlive the widget. */
void fl_launch_tabs_set_state (FlLaunchTabs *self, FlTraceState *state);

/* NULL unless it shows the main source of the launch's program. */
FlTextPane *fl_launch_tabs_get_source_pane (FlLaunchTabs *self);
