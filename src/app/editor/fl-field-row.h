/* A row of the form: the title of one value of a document's draft, and the control that edits it.
 * It follows the draft by itself. Main thread only. The rows are floating, and borrow the document,
 * which outlives them.
 *
 * Signal: "choosing" (id), before a choice is written. A handler returns TRUE if the choice needs
 * more from the user; the row then shows it, unwritten, until fl_field_row_settle().
 *
 * Action: "field.enter" (text) acts as if the user had entered that into a row with an entry. */
#pragma once

#include "fl-case-field.h"

#include <adwaita.h>

#define FL_TYPE_FIELD_ROW (fl_field_row_get_type ())
G_DECLARE_FINAL_TYPE (FlFieldRow, fl_field_row, FL, FIELD_ROW, GtkListBoxRow)

/* Plain, translated text, which is copied. All but the title may be NULL. */
typedef struct {
  const char *title;
  const char *detail; /* Stands dimmed after the title. */
  const char *owner;  /* What the value is a part of, for screen readers. */
  const char *tooltip;
  gboolean is_wide; /* The control has a line of its own. */
} FlRowCaption;

/* The title and the detail. The caller frees the result. */
char *fl_row_caption_to_markup (FlRowCaption caption);

FlFieldRow *fl_field_row_new_entry (FlCaseField field, FlRowCaption caption);
/* A choice without a label shows its id. */
FlFieldRow *fl_field_row_new_choice (FlCaseField field, FlRowCaption caption,
                                     const FlChoice *choices);

const FlCaseField *fl_field_row_get_field (FlFieldRow *self);

/* Puts @button after the control. */
void fl_field_row_add_button (FlFieldRow *self, GtkWidget *button);

/* Sets it in under @choice, and shows it only while that has the static @id. The two rows must go
 * away together. */
void fl_field_row_depend_on (FlFieldRow *self, FlFieldRow *choice, const char *id);

/* Focuses the row that depends on the present choice. Leaving that settles this one. */
void fl_field_row_ask_for_details (FlFieldRow *self);
/* Shows the draft's value again. */
void fl_field_row_settle (FlFieldRow *self);

/* Applies what has been typed into the rows in @container and not yet entered. FALSE if a value was
 * refused, which a toast explains. */
gboolean fl_field_rows_commit (GtkWidget *container);
