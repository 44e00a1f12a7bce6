/* One step of a check-up. It blocks, on the check-up's thread. */
#pragma once

#include "fl-checkup-state.h"

typedef enum {
  FL_STEP_PASSED,
  FL_STEP_FAILED,  /* It gave wrong results, or could not run to its end. */
  FL_STEP_TOO_HOT, /* The workload stopped itself at the temperature limit. */
  FL_STEP_CANCELLED,
} FlStepEnd;

/* Runs it on the current device, and keeps the test's record and result up to date meanwhile. */
FlStepEnd fl_checkup_run_step (FlCheckup *checkup, const FlCheckupStep *plan);
