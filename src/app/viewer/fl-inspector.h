/* The column beside the picture. Its pages are the result, the selected cell with its story, and
 * how to show them; selecting a cell turns to its page. Main thread only. */
#pragma once

#include "fl-painting.h"
#include "fl-workspace.h"

#include <adwaita.h>

#define FL_TYPE_INSPECTOR (fl_inspector_get_type ())
G_DECLARE_FINAL_TYPE (FlInspector, fl_inspector, FL, INSPECTOR, AdwBin)

/* Call one of them, once. With a workspace it follows that one's run. With only options it is for
 * frames of a single buffer. */
void fl_inspector_set_workspace (FlInspector *self, FlWorkspace *workspace);
void fl_inspector_set_options (FlInspector *self, FlDisplayOptions *options);

/* Puts @panel at the top of the result. */
void fl_inspector_prepend (FlInspector *self, GtkWidget *panel);
/* Puts @panel below the selected cell. */
void fl_inspector_set_story (FlInspector *self, GtkWidget *panel);

/* Describes the frame and the cell that the canvas shows. @painting is not kept. */
void fl_inspector_update (FlInspector *self, const FlPainting *painting);
/* The next frame is of something else, whatever its number. */
void fl_inspector_forget_frame (FlInspector *self);
/* Hides what describes a frame, until the next update. */
void fl_inspector_hide_frame (FlInspector *self);

void fl_inspector_scroll_to_top (FlInspector *self);
void fl_inspector_scroll_to_cell (FlInspector *self);
