/* The panel beside the picture: the frame's pattern, the selected cell, and how to show them.
 * Main thread only. */
#pragma once

#include "fl-painting.h"
#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_INSPECTOR (fl_inspector_get_type ())
G_DECLARE_FINAL_TYPE (FlInspector, fl_inspector, FL, INSPECTOR, AdwBin)

/* Call it once. */
void fl_inspector_set_workspace (FlInspector *self, FlWorkspace *workspace);

/* Describes the frame and the cell that the canvas shows. @painting is not kept. */
void fl_inspector_update (FlInspector *self, const FlPainting *painting);
