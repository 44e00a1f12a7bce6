/* Places the divider between a picture and the text under it. */
#pragma once

#include <gtk/gtk.h>

/* Gives the picture @share of the height, or more in a short window. When the window shrinks
 * later, the picture gives way first, and the text once the picture has become small. */
void fl_divider_place (GtkPaned *paned, double share);
