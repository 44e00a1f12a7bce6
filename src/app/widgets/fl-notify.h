/* Notifications on the desktop. Main thread only. */
#pragma once

#include <gtk/gtk.h>

/* It replaces an earlier one with the same @id. The texts are plain. */
void fl_notify (GtkApplication *application, const char *id, const char *title, const char *body);
