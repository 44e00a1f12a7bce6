/* Rows for a scenario's size and parameters, made from its descriptor. */
#pragma once

#include "fl-scenario.h"

#include <adwaita.h>

typedef void (*FlConfigEditedFunc) (gpointer data);

/* Replaces the rows of @list. They edit @config in place, which must outlive them. */
void fl_parameter_rows_fill (GtkListBox *list, FlConfig *config, FlConfigEditedFunc edited,
                             gpointer data);
