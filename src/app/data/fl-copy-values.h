#pragma once

#include "fl-table.h"

#include <gtk/gtk.h>

/* Puts the values between two corners of @table, which is of @frame, on the clipboard. They are
 * worded on another thread, and a toast in the window of @anchor tells the outcome. */
void fl_copy_values (GtkWidget *anchor, FlFrame *frame, const FlTable *table, FlSides sides,
                     FlTablePlace corner, FlTablePlace other_corner);
