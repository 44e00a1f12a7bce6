/* The memory test's coverage, speed and errors. */
#pragma once

#include "fl-cell.h"

#include <adwaita.h>

#define FL_TYPE_SOAK_PANEL (fl_soak_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlSoakPanel, fl_soak_panel, FL, SOAK_PANEL, AdwBin)

/* @cell is the selected tile, and has no check if there is none. */
void fl_soak_panel_update (FlSoakPanel *self, const FlFrame *frame, const FlCell *cell);
