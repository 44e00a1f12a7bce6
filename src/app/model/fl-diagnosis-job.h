/* The diagnosis of the case on show: it runs on a thread, and is kept until it is cleared. Main
 * thread only; no call blocks.
 *
 * Signals:
 *   "started", before its first "changed"
 *   "changed" when its stage has
 *   "progressed" (FlExperiment, FlExperimentResult, GdkTexture of the diff) when an experiment has
 *       ended, and with the last two NULL when it has begun; the texture may always be NULL */
#pragma once

#include "fl-diagnosis.h"

#define FL_TYPE_DIAGNOSIS_JOB (fl_diagnosis_job_get_type ())
G_DECLARE_FINAL_TYPE (FlDiagnosisJob, fl_diagnosis_job, FL, DIAGNOSIS_JOB, GObject)

typedef enum {
  FL_DIAGNOSIS_NONE,
  FL_DIAGNOSIS_RUNNING,
  FL_DIAGNOSIS_DONE,
  FL_DIAGNOSIS_CANCELLED,
  FL_DIAGNOSIS_FAILED,
} FlDiagnosisStage;

/* Valid until the next "changed". */
typedef struct {
  FlDiagnosisStage stage;
  FlRunRecord *record;    /* Unless there is none. */
  FlDiagnosis *diagnosis; /* If it is done. */
  GError *error;          /* If it has failed. */
} FlDiagnosisProgress;

const FlDiagnosisProgress *fl_diagnosis_job_get_progress (FlDiagnosisJob *self);

/* Takes over @record, and replaces any earlier diagnosis. */
void fl_diagnosis_job_start (FlDiagnosisJob *self, FlRunRecord *record);
void fl_diagnosis_job_cancel (FlDiagnosisJob *self);
/* Cancels it, and forgets it. */
void fl_diagnosis_job_clear (FlDiagnosisJob *self);
