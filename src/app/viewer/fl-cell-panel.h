/* Everything about the selected cell. Main thread only. */
#pragma once

#include "fl-cell.h"

#include <adwaita.h>

#define FL_TYPE_CELL_PANEL (fl_cell_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlCellPanel, fl_cell_panel, FL, CELL_PANEL, AdwBin)

/* @cell has no check if none is selected. */
void fl_cell_panel_update (FlCellPanel *self, const FlFrame *frame, const FlCell *cell);
