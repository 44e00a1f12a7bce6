/* The dark middle of the window: the canvas, with the cell under the pointer, legend, zoom and
 * timeline. */
#pragma once

#include "fl-canvas.h"
#include "fl-timeline-bar.h"

#define FL_TYPE_VIEWER (fl_viewer_get_type ())
G_DECLARE_FINAL_TYPE (FlViewer, fl_viewer, FL, VIEWER, AdwBin)

FlCanvas *fl_viewer_get_canvas (FlViewer *self);
FlTimelineBar *fl_viewer_get_timeline_bar (FlViewer *self);
