/* Replace All, in a time that the main loop can spare. */
#pragma once

#include <gtksourceview/gtksource.h>

/* Puts @text in place of every match of @search, as one step of Undo, and leaves the cursor where
 * it was. Returns the number of matches. */
guint fl_replace_all (GtkSourceSearchContext *search, const char *text);
