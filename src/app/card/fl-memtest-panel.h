/* The memory test's coverage, speed and errors. Main thread only. */
#pragma once

#include "fl-cell.h"

#include <adwaita.h>

#define FL_TYPE_MEMTEST_PANEL (fl_memtest_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlMemtestPanel, fl_memtest_panel, FL, MEMTEST_PANEL, AdwBin)

/* Shows the report that @frame offers, and hides the panel if it offers none. @cell is the selected
 * tile, and has no check if there is none. */
void fl_memtest_panel_update (FlMemtestPanel *self, const FlFrame *frame, const FlCell *cell);
