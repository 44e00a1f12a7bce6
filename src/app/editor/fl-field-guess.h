/* Whether a value of the form is a guess, and the button that says so. Main thread only. */
#pragma once

#include "fl-case-field.h"

#include <gtk/gtk.h>

/* A field with no key stands for all that its buffer or struct has. It must be current. */
gboolean fl_case_field_is_guessed (const FlCaseField *self);
/* Does nothing unless it is a guess. */
void fl_case_field_confirm (const FlCaseField *self);

void fl_document_confirm_all (FlDocument *document);

/* A floating button that is on show while the field is a guess, and confirms it. It then gives the
 * focus to @neighbour, which outlives it. @name says what the field is, to a screen reader. */
GtkWidget *fl_guess_button_new (FlCaseField field, const char *name, GtkWidget *neighbour);
