/* The page that lists past check-ups. Main thread only.
 *
 * Signals, each with the id of one: "chosen"; "delete", once the user has confirmed it. */
#pragma once

#include <adwaita.h>

#define FL_TYPE_CHECKUP_LIST (fl_checkup_list_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupList, fl_checkup_list, FL, CHECKUP_LIST, AdwBin)

/* @entries are from fl_checkup_store_list(). It takes a reference. */
void fl_checkup_list_show (FlCheckupList *self, GPtrArray *entries);

void fl_checkup_list_remove (FlCheckupList *self, const char *id);
