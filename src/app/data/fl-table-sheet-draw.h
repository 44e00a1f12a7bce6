#pragma once

#include "fl-table-sheet.h"

/* @cursor is NULL without a selection; otherwise that runs from it to @anchor. */
void fl_table_sheet_draw (FlTableSheet *self, GtkSnapshot *snapshot, const FlTablePlace *cursor,
                          const FlTablePlace *anchor);
