/* The diagnosis, or else the check, of a scenario or the user's kernel, with its findings. Main
 * thread only. */
#pragma once

#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_FINDINGS_PANEL (fl_findings_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlFindingsPanel, fl_findings_panel, FL, FINDINGS_PANEL, AdwBin)

/* The widget keeps a reference to @workspace. */
GtkWidget *fl_findings_panel_new (FlWorkspace *workspace);
