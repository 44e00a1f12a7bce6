/* The form's rows for the sizes and the arguments of one launch. Main thread only. */
#pragma once

#include "fl-field-row.h"

/* @field says which document and launch are meant, and must be current as an FL_FIELD_LAUNCH. */
void fl_launch_rows_add_sizes (GtkListBox *list, FlCaseField field);
void fl_launch_rows_add_arguments (GtkListBox *list, FlCaseField field);

/* Appends text that changes whenever those two would make other rows. */
void fl_launch_rows_describe (GString *outline, FlCaseField field);
