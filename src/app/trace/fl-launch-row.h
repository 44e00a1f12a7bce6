/* One launch in the list: its thumbnail, kernel, state and time. Main thread only. */
#pragma once

#include "fl-thumbnails.h"

#include <adwaita.h>

#define FL_TYPE_LAUNCH_ROW (fl_launch_row_get_type ())
G_DECLARE_FINAL_TYPE (FlLaunchRow, fl_launch_row, FL, LAUNCH_ROW, AdwBin)

GtkWidget *fl_launch_row_new (FlThumbnails *thumbnails);

/* @item may be NULL. */
void fl_launch_row_set_item (FlLaunchRow *self, FlLaunchItem *item);
