/* Edits what a workspace runs: the scenario and its parameters, or in the Kernel place the case's
 * form; and a fault to plant. Main thread only. */
#pragma once

#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_SIDEBAR (fl_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (FlSidebar, fl_sidebar, FL, SIDEBAR, AdwBin)

/* Call it once. The widget keeps a reference. */
void fl_sidebar_set_workspace (FlSidebar *self, FlWorkspace *workspace);
