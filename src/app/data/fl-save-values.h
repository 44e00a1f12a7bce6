#pragma once

#include "fl-frame.h"

#include <gtk/gtk.h>

/* Asks for a file, and writes the values of @check to it as .npy, off the main loop. They are those
 * of @frame, however long the user takes. The outcome is reported in the window of @anchor. */
void fl_save_values (GtkWidget *anchor, FlFrame *frame, const FlCheck *check, gboolean from_device);
