/* Shows a workload's explanation in the inspector. Main thread only. */
#pragma once

#include <gtk/gtk.h>

/* Makes @box hold a titled card for each of the FlParagraphs but the first, and hides it if there
 * is none. @paragraphs may be NULL. */
void fl_explanation_fill (GtkBox *box, GArray *paragraphs);
