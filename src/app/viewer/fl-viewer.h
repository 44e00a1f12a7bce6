/* The dark middle of the window: the canvas, with the cell under the pointer, legend, zoom and
 * timeline. Main thread only. */
#pragma once

#include "fl-canvas.h"
#include "fl-workspace.h"

#define FL_TYPE_VIEWER (fl_viewer_get_type ())
G_DECLARE_FINAL_TYPE (FlViewer, fl_viewer, FL, VIEWER, AdwBin)

/* Call it once. */
void fl_viewer_set_options (FlViewer *self, FlDisplayOptions *options);

/* Shows the run's frames over its timeline, and keeps a reference to it. A viewer without a run
 * shows what its canvas is given. */
void fl_viewer_set_run (FlViewer *self, FlRunState *run);

/* The widget owns the result. */
FlCanvas *fl_viewer_get_canvas (FlViewer *self);
