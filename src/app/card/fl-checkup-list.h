/* The page that lists past check-ups. Signal: "chosen" (the id of one). Main thread only. */
#pragma once

#include <adwaita.h>

#define FL_TYPE_CHECKUP_LIST (fl_checkup_list_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupList, fl_checkup_list, FL, CHECKUP_LIST, AdwBin)

/* @entries are from fl_checkup_store_list(). It takes a reference. */
void fl_checkup_list_show (FlCheckupList *self, GPtrArray *entries);
