/* The result so far, in words, above the picture. Main thread only. */
#pragma once

#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_STATUS_STRIP (fl_status_strip_get_type ())
G_DECLARE_FINAL_TYPE (FlStatusStrip, fl_status_strip, FL, STATUS_STRIP, AdwBin)

/* Call it once. The widget keeps a reference. */
void fl_status_strip_set_workspace (FlStatusStrip *self, FlWorkspace *workspace);
