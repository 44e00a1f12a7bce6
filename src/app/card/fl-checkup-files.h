/* The check-up's work on files, each on a thread. Call them on the main thread, where they call
 * back, unless @window has been closed for good meanwhile. What they pass is only lent. */
#pragma once

#include "fl-checkup-store.h"

#include <gtk/gtk.h>

/* @result is NULL if @error is set. */
typedef void (*FlCheckupFilesFunc) (GtkWindow *window, gpointer result, const GError *error);

/* Gives the array of fl_checkup_store_list(). */
void fl_checkup_files_list (GtkWindow *window, FlCheckupFilesFunc done);

/* Each gives an FlCheckupRecord. */
void fl_checkup_files_open (GtkWindow *window, const char *id, FlCheckupFilesFunc done);
void fl_checkup_files_import (GtkWindow *window, const char *path, FlCheckupFilesFunc done);

/* Gives the id. */
void fl_checkup_files_delete (GtkWindow *window, const char *id, FlCheckupFilesFunc done);

/* Gives the path. The application stays until the file is written. */
void fl_checkup_files_export (GtkWindow *window, const FlCheckupRecord *record, const char *path,
                              FlCheckupFilesFunc done);
