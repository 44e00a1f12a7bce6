/* Short texts at the lines of a text view: beside a line if there is room, and otherwise under it.
 * They are no part of the text. Messages follow their lines through edits; values go away. Main
 * thread only. */
#pragma once

#include <gtk/gtk.h>

#define FL_TYPE_LINE_NOTES (fl_line_notes_get_type ())
G_DECLARE_FINAL_TYPE (FlLineNotes, fl_line_notes, FL, LINE_NOTES, GObject)

/* In the order in which they stand at one line. */
typedef enum {
  FL_NOTE_VALUE,
  FL_NOTE_MESSAGE,
} FlNoteKind;

/* @view must be in a scrolled window already, keep its buffer, and outlive the result. */
FlLineNotes *fl_line_notes_new (GtkTextView *view);

/* Replaces the notes of that kind by these FlRemarks, of which it shows the first few hundred. */
void fl_line_notes_set (FlLineNotes *self, FlNoteKind kind, GArray *remarks);
