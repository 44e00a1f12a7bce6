/* The channels or fields of one cell, a row each, with the device's value beside the CPU's. A row's
 * name activates "win.select-component". Main thread only. */
#pragma once

#include "fl-cell.h"

#include <adwaita.h>

#define FL_TYPE_COMPONENT_GRID (fl_component_grid_get_type ())
G_DECLARE_FINAL_TYPE (FlComponentGrid, fl_component_grid, FL, COMPONENT_GRID, AdwBin)

void fl_component_grid_update (FlComponentGrid *self, const FlCell *cell, gboolean is_compared);
