/* Who is to blame for what a program did: first the host's mistakes, then the first bad launch, and
 * if there is neither, the faults of its kernels. It holds values only; fl-trace-diagnosis-words.h
 * words them. A finished one never changes, so threads may share it. */
#pragma once

#include "fl-kernel-survey.h"
#include "fl-mistake.h"

/* It owns all its fields. */
typedef struct {
  FlTraceCheck *check;
  GArray *mistakes;           /* FlMistake; none is a mere suspicion. */
  FlLaunchDiagnosis *subject; /* Of the launch that matters most; or NULL. */
  GError *subject_error;      /* Why that launch could not be diagnosed; or NULL. */
  GArray *kernels;            /* FlSurveyedKernel; empty unless it came to a survey. */
  FlVerdictKind verdict;
} FlTraceDiagnosis;

/* Both are called on the diagnosing thread or on others, one at a time; and may be NULL. */
typedef struct {
  void (*on_stage) (const char *doing, double fraction_done,
                    gpointer data); /* The fraction may be -1. */
  FlExperimentFunc on_experiment;
  gpointer data;
} FlTraceDiagnosisProgress;

/* Blocks, for up to minutes. If @check is of one launch that the user chose, so is the verdict.
 * Fails only if it is cancelled. */
FlTraceDiagnosis *fl_trace_diagnose (FlTraceCheck *check, const FlTraceDiagnosisProgress *progress,
                                     GError **error);
FlTraceDiagnosis *fl_trace_diagnosis_ref (FlTraceDiagnosis *self);
void fl_trace_diagnosis_unref (FlTraceDiagnosis *self);

/* Whether anything is known to be wrong, whoever is to blame. */
gboolean fl_trace_diagnosis_found_fault (const FlTraceDiagnosis *self);

/* Whether the verdict rests on it. */
gboolean fl_trace_diagnosis_blames (const FlTraceDiagnosis *self, const FlMistake *mistake);

/* Whether the verdict is simply that of the subject. */
gboolean fl_trace_diagnosis_is_of_subject (const FlTraceDiagnosis *self);

/* Of the surveyed launches, those whose kernels could not be checked whole. */
guint fl_trace_diagnosis_count_unchecked (const FlTraceDiagnosis *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlTraceDiagnosis, fl_trace_diagnosis_unref)
