/* Makes an FlCheckReport on a thread of its own. Any thread may call these. */
#pragma once

#include "fl-check-report.h"

typedef struct _FlCheckTask FlCheckTask;

/* The options' devices must outlive it. */
FlCheckTask *fl_check_task_start (FlCase *work, const FlCheckerOptions *options);
FlCheckTask *fl_check_task_ref (FlCheckTask *self);

/* The last reference cancels it, and waits for its thread. */
void fl_check_task_unref (FlCheckTask *self);

void fl_check_task_cancel (FlCheckTask *self);
gboolean fl_check_task_has_ended (FlCheckTask *self);

/* The task owns the report. Each returns NULL if the check failed, and the first also while it is
 * still running. */
FlCheckReport *fl_check_task_peek (FlCheckTask *self);
FlCheckReport *fl_check_task_wait (FlCheckTask *self, GError **error);
