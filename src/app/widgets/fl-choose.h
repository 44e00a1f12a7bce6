/* Asks the user for a local file or folder. Main thread only. */
#pragma once

#include <gtk/gtk.h>

/* @path is NULL if they chose none, or if the window has been closed. */
typedef void (*FlChosenFunc) (const char *path, gpointer data);

/* When saving, @name is suggested, and its ending is added to a name that has none. */
void fl_choose (GtkWidget *anchor, const char *title, GtkFileChooserAction action, const char *name,
                FlChosenFunc chosen, gpointer data);

/* For a file or a folder that is only to be named, and neither opened nor written to. */
void fl_choose_existing (GtkWidget *anchor, const char *title, GtkFileChooserAction action,
                         FlChosenFunc chosen, gpointer data);
