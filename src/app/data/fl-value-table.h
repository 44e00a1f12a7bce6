/* A buffer's values as a table, for a GtkScrolledWindow. It draws them itself, since a list view
 * has widgets for every column, and a picture has thousands. Main thread only.
 *
 * Signal: "cursor-moved" when the user has selected another value. */
#pragma once

#include "fl-table.h"
#include "fl-view.h"

#include <gtk/gtk.h>

#define FL_TYPE_VALUE_TABLE (fl_value_table_get_type ())
G_DECLARE_FINAL_TYPE (FlValueTable, fl_value_table, FL, VALUE_TABLE, GtkWidget)

/* Takes a reference to @frame, of which @check is one. Both may be NULL. The table stays where it
 * is scrolled to, as long as the buffer has the same shape. */
void fl_value_table_set_check (FlValueTable *self, FlFrame *frame, const FlCheck *check,
                               FlView view);

/* Selects that value and brings it into sight. @cell is of the table's check, or has none. */
void fl_value_table_set_cursor (FlValueTable *self, const FlCell *cell);
FlCell fl_value_table_get_cursor (FlValueTable *self);

/* Puts the selected values on the clipboard; without a selection, all of them. */
void fl_value_table_copy (FlValueTable *self);
