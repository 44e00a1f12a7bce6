/* Two children side by side, or the second below the first where that would leave the first too
 * little room. The choice ignores the first one's text, so a changing count moves nothing. */
#pragma once

#include <gtk/gtk.h>

#define FL_TYPE_FOLD (fl_fold_get_type ())
G_DECLARE_FINAL_TYPE (FlFold, fl_fold, FL, FOLD, GtkWidget)
