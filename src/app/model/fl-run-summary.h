/* The one line that says how things stand with a scenario or the user's kernel. It weighs the run
 * against the checks and the diagnosis, so that it contradicts none of them. Main thread only. */
#pragma once

#include "fl-workspace.h"

/* It owns its texts. */
typedef struct {
  FlLook look;
  char *headline;
  char *remark; /* What else matters, to lead the details; may be NULL. */
} FlRunSummary;

void fl_run_summary_init (FlRunSummary *self, FlWorkspace *workspace);
void fl_run_summary_clear (FlRunSummary *self);

/* A few translated words, such as "Checked and clean". */
const char *fl_kernel_state_get_label (FlKernelState state);

/* "Your kernel has a race", translated; NULL unless a defect is to blame. */
const char *fl_diagnosis_get_fault (const FlDiagnosis *diagnosis);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlRunSummary, fl_run_summary_clear)
