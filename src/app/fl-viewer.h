/* The dark middle of the window: the canvas, with the cell under the pointer, legend and zoom. */
#pragma once

#include "fl-canvas.h"

#define FL_TYPE_VIEWER (fl_viewer_get_type ())
G_DECLARE_FINAL_TYPE (FlViewer, fl_viewer, FL, VIEWER, AdwBin)

FlCanvas *fl_viewer_get_canvas (FlViewer *self);
