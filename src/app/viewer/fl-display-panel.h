/* What the heatmap shows, and on which scale. Signal: "changed". */
#pragma once

#include "fl-presenter.h"

#include <adwaita.h>

#define FL_TYPE_DISPLAY_PANEL (fl_display_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlDisplayPanel, fl_display_panel, FL, DISPLAY_PANEL, AdwBin)

void fl_display_panel_set_simulation (FlDisplayPanel *self, const FlSimulation *simulation);
void fl_display_panel_get_options (FlDisplayPanel *self, FlHeatmapOptions *heatmap,
                                   FlGuideOptions *guides);
