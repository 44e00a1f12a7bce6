/* Shows frames, zooms and pans them, and lets a cell be selected by pointer or arrow keys. Main
 * thread only.
 *
 * Signals: "painted" when another painting is on show; "pointed" (FlPointerAction, x, y). */
#pragma once

#include "fl-painting.h"

#include <adwaita.h>

#define FL_TYPE_CANVAS (fl_canvas_get_type ())
G_DECLARE_FINAL_TYPE (FlCanvas, fl_canvas, FL, CANVAS, GtkWidget)

/* Frames that come faster than they can be painted are skipped. NULL empties the canvas. */
void fl_canvas_set_frame (FlCanvas *self, FlFrame *frame);

/* Copies what it needs of them. */
void fl_canvas_set_options (FlCanvas *self, FlDisplayOptions *options);

/* Selects the next wrong cell, or for -1 the one before, and brings it into sight. */
void fl_canvas_select_wrong (FlCanvas *self, int direction);

/* Selects that cell, and brings it into sight. Nothing happens if the frame has no such cell. */
void fl_canvas_select (FlCanvas *self, const FlCellAddress *address);

/* About the centre. A factor of 0 fits the picture to the canvas. */
void fl_canvas_zoom (FlCanvas *self, double factor);

/* What is on show, or NULL. */
const FlPainting *fl_canvas_get_painting (FlCanvas *self);

guint64 fl_canvas_count_frames_drawn (FlCanvas *self);
