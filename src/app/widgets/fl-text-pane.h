/* Scrolling text in a fixed-width font: OpenCL C with marks at its lines, or a program's output.
 * Main thread only. */
#pragma once

#include <adwaita.h>

/* More than this would hold up the main loop while it is laid out. */
#define FL_MAX_SHOWN_TEXT_BYTES (1 << 20)

#define FL_TYPE_TEXT_PANE (fl_text_pane_get_type ())
G_DECLARE_FINAL_TYPE (FlTextPane, fl_text_pane, FL, TEXT_PANE, AdwBin)

typedef enum {
  FL_TEXT_EDITED_SOURCE,
  FL_TEXT_SOURCE,
  FL_TEXT_OUTPUT,
} FlTextKind;

/* Call it once. @label is for screen readers. */
void fl_text_pane_set_up (FlTextPane *self, FlTextKind kind, const char *label);

/* The widget owns the results. */
GtkTextView *fl_text_pane_get_view (FlTextPane *self);
GtkTextBuffer *fl_text_pane_get_buffer (FlTextPane *self);

/* Replaces the marks by these FlRemarks, whose texts are shown at their lines. It does not scroll.
 */
void fl_text_pane_mark (FlTextPane *self, GArray *remarks);
/* Likewise for values, which mark no line. One that is an error has the colour of a fault. */
void fl_text_pane_show_values (FlTextPane *self, GArray *remarks);

/* Opens the bar that finds text. Replacing is offered only for text that can be edited. */
void fl_text_pane_find (FlTextPane *self, gboolean offers_replacing);
void fl_text_pane_find_again (FlTextPane *self, gboolean forward);

/* Keeps the end in sight as the text grows, except while the user has scrolled away from it. */
void fl_text_pane_follow_end (FlTextPane *self);

/* Brings that line, counted from 1, near the top, as soon as the pane is on show. */
void fl_text_pane_scroll_to_line (FlTextPane *self, guint line);
/* Likewise, unless it is in sight already. */
void fl_text_pane_reveal_line (FlTextPane *self, guint line);
/* Likewise, and puts the cursor there. */
void fl_text_pane_go_to_line (FlTextPane *self, guint line);
/* Whether it is still at the line that it was last sent to: the user has not used it since. */
gboolean fl_text_pane_keeps_line (FlTextPane *self);
