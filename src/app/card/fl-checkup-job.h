/* Runs a check-up on a thread of its own. */
#pragma once

#include "fl-checkup.h"

#include <gtk/gtk.h>

typedef struct _FlCheckupJob FlCheckupJob;

/* Goes through the scenarios on each device in turn. @changed is made ready when there is news. */
FlCheckupJob *fl_checkup_job_start (GPtrArray *devices, double timeout_seconds, GSource *changed);

/* Returns at once; the thread ends and frees the job by itself. */
void fl_checkup_job_stop (FlCheckupJob *self);

/* The share of the current run that is done. */
double fl_checkup_job_get_progress (FlCheckupJob *self);

/* The next result, or NULL if there is none yet. @thumbnail is set to NULL if it has no frame. The
 * caller owns both. */
FlCheckupResult *fl_checkup_job_take (FlCheckupJob *self, GdkTexture **thumbnail);
