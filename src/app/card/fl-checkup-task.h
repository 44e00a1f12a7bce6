/* A check-up that the window has started. Until it is over it keeps the machine awake and the
 * application alive, so that its record is closed even if the window is. Main thread only; no call
 * blocks.
 *
 * Signal: "changed", many times a second, and a last time when it is over. */
#pragma once

#include "fl-checkup.h"

#include <gtk/gtk.h>

#define FL_TYPE_CHECKUP_TASK (fl_checkup_task_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupTask, fl_checkup_task, FL, CHECKUP_TASK, GObject)

/* @window is the application's. */
FlCheckupTask *fl_checkup_task_start (GtkWindow *window, const FlCheckupOptions *options);
void fl_checkup_task_stop (FlCheckupTask *self);
gboolean fl_checkup_task_is_over (FlCheckupTask *self);

/* The task owns these three, until its next change. The last two may be NULL. */
const FlCheckupRecord *fl_checkup_task_get_record (FlCheckupTask *self);
GdkTexture *fl_checkup_task_get_picture (FlCheckupTask *self);
const char *fl_checkup_task_get_save_problem (FlCheckupTask *self);

/* What the picture is of, or NULL. */
const FlWorkload *fl_checkup_task_get_picture_workload (FlCheckupTask *self);

/* Only when it is over. The task owns it. */
const FlCheckupResult *fl_checkup_task_get_result (FlCheckupTask *self, guint device, guint test);
