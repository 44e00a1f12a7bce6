/* A button that asks for a cell's index or position, and selects that cell. Main thread only.
 *
 * Signal: "arrived" when it has, and no longer needs the focus. */
#pragma once

#include "fl-canvas.h"

#define FL_TYPE_GO_TO_CELL (fl_go_to_cell_get_type ())
G_DECLARE_FINAL_TYPE (FlGoToCell, fl_go_to_cell, FL, GO_TO_CELL, AdwBin)

/* Call it once. @canvas must outlive the widget. */
void fl_go_to_cell_set_canvas (FlGoToCell *self, FlCanvas *canvas);

void fl_go_to_cell_ask (FlGoToCell *self);
