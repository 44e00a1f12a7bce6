/* The page of a running check-up: its picture, the time left, its tests and the temperature. Main
 * thread only. */
#pragma once

#include "fl-checkup-task.h"

#include <adwaita.h>

#define FL_TYPE_CHECKUP_PROGRESS (fl_checkup_progress_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupProgress, fl_checkup_progress, FL, CHECKUP_PROGRESS, AdwBin)

/* Shows @task as it is now. */
void fl_checkup_progress_update (FlCheckupProgress *self, FlCheckupTask *task);
