/* Quitting, from the main window or from any dialog. The window still asks about unsaved work. Main
 * thread only. */
#pragma once

#include <gtk/gtk.h>

/* Adds the action "app.quit" and its key. Call it before the first window is made. */
void fl_quit_set_up (GtkApplication *application);
