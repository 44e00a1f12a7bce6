/* Asks where a frame's pictures should go, and writes them off the main loop. Main thread only. */
#pragma once

#include "fl-session.h"

#include <adwaita.h>

typedef enum {
  FL_EXPORT_BMP,
  FL_EXPORT_PNG,
  FL_EXPORT_ALL_VIEWS,
  FL_EXPORT_SEQUENCE,
  FL_EXPORT_CLIPBOARD,
} FlExportKind;

/* @frame is the one that was on show when the user asked, however long they then take. Results
 * are reported in the window of @anchor, and @session lives as long as that widget is in it. */
void fl_export (GtkWidget *anchor, FlExportKind kind, FlFrame *frame,
                const FlSnapshotOptions *options, FlSession *session);

void fl_export_report_failure (GtkWidget *anchor, const GError *error);

/* Calls @write on another thread and then @written, both with @data. The application lives on until
 * that has called the second function, which tells the user how it went. @path may be NULL. */
void fl_export_begin_file (GTaskThreadFunc write, GAsyncReadyCallback written, gpointer data);
void fl_export_finish_file (GtkWidget *anchor, GTask *task, const char *path);
