/* The column of a source view's gutter that has an icon for each line with an error or a warning.
 * GtkSourceView's own draws a symbolic icon in pale grey, and at scale 1 on every screen. */
#pragma once

#include <gtksourceview/gtksource.h>

/* The categories of the source marks that it shows. */
#define FL_ERROR_CATEGORY "error"
#define FL_WARNING_CATEGORY "warning"

#define FL_TYPE_MARK_ICONS (fl_mark_icons_get_type ())
G_DECLARE_FINAL_TYPE (FlMarkIcons, fl_mark_icons, FL, MARK_ICONS, GtkSourceGutterRenderer)

/* The view owns the column. */
void fl_mark_icons_add (GtkSourceView *view);
