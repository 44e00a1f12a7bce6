/* The inspector's part for the burn: what has been covered, and where the errors are. */
#pragma once

#include "fl-cell.h"

#include <adwaita.h>

#define FL_TYPE_BURN_PANEL (fl_burn_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlBurnPanel, fl_burn_panel, FL, BURN_PANEL, AdwBin)

/* It hides itself for a frame that is not of a burn. @cell is the selected tile. */
void fl_burn_panel_update (FlBurnPanel *self, const FlFrame *frame, const FlCell *cell);
