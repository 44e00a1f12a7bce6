/* Edits what the heatmap shows, on which scale, and the guides over it. Main thread only. */
#pragma once

#include "fl-display-options.h"

#include <adwaita.h>

#define FL_TYPE_DISPLAY_PANEL (fl_display_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlDisplayPanel, fl_display_panel, FL, DISPLAY_PANEL, AdwBin)

/* Call it once. The widget keeps a reference. */
void fl_display_panel_set_options (FlDisplayPanel *self, FlDisplayOptions *options);

/* Offers the buffers of @frame, which is not kept. */
void fl_display_panel_set_frame (FlDisplayPanel *self, const FlFrame *frame);
