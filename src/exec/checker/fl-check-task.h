#pragma once

#include "fl-check-report.h"

/* Makes an FlCheckReport on a thread of its own. A task belongs to the thread that started it. */
typedef struct _FlCheckTask FlCheckTask;

/* The options' devices must outlive it. */
FlCheckTask *fl_check_task_start (FlCase *work, const FlCheckerOptions *options);

/* Cancels it if it has not ended. */
void fl_check_task_free (FlCheckTask *self);

/* The task owns the report. Each returns NULL if the check failed, and the first also while it is
 * still running. */
FlCheckReport *fl_check_task_peek (FlCheckTask *self);
FlCheckReport *fl_check_task_wait (FlCheckTask *self);
