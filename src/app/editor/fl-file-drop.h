/* Files that are dropped on a part of the window that takes text. Main thread only. */
#pragma once

#include <gtk/gtk.h>

/* Returns TRUE if it has taken the file. */
typedef gboolean (*FlFileDropFunc) (GtkWidget *widget, const char *path);

/* Left to itself, a text view or an entry in @widget would insert the path of a dropped file. With
 * this the window opens the file, unless @take does something else with it. @take may be NULL. */
void fl_widget_accept_files (GtkWidget *widget, FlFileDropFunc take);

/* For a text view in such a widget, which would otherwise go on showing where it meant to insert.
 */
void fl_text_view_refuse_files (GtkTextView *view);
