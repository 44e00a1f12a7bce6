/* Finds text in a source view, and replaces it if the view can be edited. It is hidden until it is
 * opened. Main thread only.
 *
 * Signals: "moved", when it has scrolled the view to a match, and "replacing-all", before a
 * Replace All. */
#pragma once

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

#define FL_TYPE_FIND_BAR (fl_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (FlFindBar, fl_find_bar, FL, FIND_BAR, AdwBin)

/* @view must keep its buffer, and outlive the result, which is floating. */
FlFindBar *fl_find_bar_new (GtkSourceView *view);

/* Takes the focus, and looks for the selected text if there is any. */
void fl_find_bar_open (FlFindBar *self, gboolean offers_replacing);
/* Gives the focus back to the view. Returns FALSE if it was not open. */
gboolean fl_find_bar_close (FlFindBar *self);

/* Selects the next match or the one before, round the ends of the text. */
void fl_find_bar_step (FlFindBar *self, gboolean forward);
