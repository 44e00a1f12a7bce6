/* Rows for a scenario's size and parameters, made from its descriptor. Main thread only. */
#pragma once

#include "fl-workload.h"

#include <adwaita.h>

typedef void (*FlConfigEditedFunc) (gpointer data);

/* Replaces the rows of @list. They edit @config in place, which must outlive them. */
void fl_parameter_rows_fill (GtkListBox *list, FlConfig *config, FlConfigEditedFunc edited,
                             gpointer data);

/* Applies what has been typed and not yet entered. FALSE if a value was refused, which a toast
 * explains. */
gboolean fl_parameter_rows_commit (GtkListBox *list);
