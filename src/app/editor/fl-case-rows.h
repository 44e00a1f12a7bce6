/* Rows that each edit one key of a document's case. */
#pragma once

#include "fl-document.h"

#include <adwaita.h>

typedef enum {
  FL_FIELD_OPTIONS,
  FL_FIELD_SIZE, /* Of the launch and its buffers at once. */
  FL_FIELD_LAUNCH,
  FL_FIELD_ARGUMENT,
} FlFieldKind;

/* @key is a launch's; @index is an argument's. */
GtkWidget *fl_case_row_new (FlDocument *document, FlFieldKind kind, guint launch, guint index,
                            const char *key, const char *title);
/* Makes its inner rows when it is first expanded. */
GtkWidget *fl_buffer_row_new (FlDocument *document, guint buffer);

/* Applies what has been typed into the rows in @container and not yet entered. FALSE if a value was
 * refused, which a toast explains. */
gboolean fl_case_rows_commit (GtkWidget *container);

/* Titles are plain text. */
GtkWidget *fl_combo_row_new (const char *title, GListModel *labels, guint selected);
