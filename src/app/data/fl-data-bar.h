/* Chooses the buffer on show, turns between picture and table, and offers to save the values. Main
 * thread only. */
#pragma once

#include "fl-shown-buffer.h"

#include <adwaita.h>

#define FL_TYPE_DATA_BAR (fl_data_bar_get_type ())
G_DECLARE_FINAL_TYPE (FlDataBar, fl_data_bar, FL, DATA_BAR, AdwBin)

/* Call it once. */
void fl_data_bar_set_shown (FlDataBar *self, FlShownBuffer *shown);

/* For a bar that shares its row: leaves out the buffer's type and shape, and the menu for saving,
 * whose items the window's Export menu has too. */
void fl_data_bar_make_narrow (FlDataBar *self);
