/* The diagnosis of one launch of a trace. A finished one never changes, so threads may share it. */
#pragma once

#include "fl-diagnosis.h"
#include "fl-trace-cases.h"

/* It owns the last two, from which a bug report can be made. */
typedef struct {
  const FlTraceLaunch *launch;
  FlRunRecord *record;
  FlDiagnosis *diagnosis;
} FlLaunchDiagnosis;

/* Blocks, for seconds. @frame is the launch's from a check, or NULL. A launch that did not finish
 * is run on its device. Fails if the trace cannot give the launch as a case that builds, or if it
 * is cancelled. @on_progress may be NULL. */
FlLaunchDiagnosis *fl_launch_diagnose (FlTraceCases *cases, const FlTraceLaunch *launch,
                                       FlFrame *frame, FlExperimentFunc on_progress, gpointer data,
                                       GError **error);

/* Looks only for faults of the kernel, and leaves the device alone. Unless its verdict is that the
 * kernel is to blame, only its defects and its coverage mean anything. */
FlLaunchDiagnosis *fl_launch_check_kernel (FlTraceCases *cases, const FlTraceLaunch *launch,
                                           GError **error);

void fl_launch_diagnosis_free (FlLaunchDiagnosis *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlLaunchDiagnosis, fl_launch_diagnosis_free)
