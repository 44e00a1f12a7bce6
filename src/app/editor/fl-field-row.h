/* Rows that each edit one value of a document's draft. Main thread only. The rows are floating, and
 * borrow the document, which outlives them. */
#pragma once

#include "fl-case-field.h"

#include <adwaita.h>

/* Titles are plain text. */
GtkWidget *fl_case_entry_new (FlCaseField field, const char *title);
/* With a menu of the kinds of recipe. */
GtkWidget *fl_case_recipe_entry_new (FlCaseField field, const char *title);
/* A choice without a label shows its id. */
GtkWidget *fl_case_combo_new (FlCaseField field, const char *title, const FlChoice *choices);
GtkWidget *fl_combo_row_new (const char *title, GListModel *labels, guint selected);

/* Makes the rows in @container show the draft's values, except where something is being typed. */
void fl_case_rows_refresh (GtkWidget *container);

/* Applies what has been typed into the rows in @container and not yet entered. FALSE if a value was
 * refused, which a toast explains. */
gboolean fl_case_rows_commit (GtkWidget *container);
