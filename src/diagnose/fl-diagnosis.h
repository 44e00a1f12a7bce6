/* Is it the kernel, the compiler, the hardware, or rounding? A diagnosis runs the experiments of
 * fl-experiment-table.c in order, and draws the verdict from their results. It holds values only;
 * fl-diagnosis-words.h words them. A finished one never changes, so threads may share it. */
#pragma once

#include "fl-defect.h"
#include "fl-experiment.h"
#include "fl-run-record.h"

/* It owns all its fields. */
typedef struct {
  GPtrArray *results; /* FlExperimentResult, including those that are not shown. */
  FlPlant plant;
  GStrv guessed;    /* The names of the values that Faultline made up. It may be empty. */
  FlTest *expected; /* The case with its expected values, or NULL. */

  /* The rest follows from the results. */
  FlEvidence evidence;
  FlVerdict verdict;
  GPtrArray *defects; /* FlDefect, causes before their side effects. */
  guint runs;         /* On the device, of the case as it is. */
  guint failed_runs;
} FlDiagnosis;

/* Called on the diagnosing thread for each experiment that is shown: when it begins, with a NULL
 * @result, and when it has ended. @frame shows its diff, and may be NULL. Both are borrowed. */
typedef void (*FlExperimentFunc) (const FlExperiment *experiment, FlExperimentResult *result,
                                  FlFrame *frame, gpointer data);

/* Blocks, for seconds. Fails only if it is cancelled or the case cannot be read. @on_progress may
 * be NULL. */
FlDiagnosis *fl_diagnose (const FlRunRecord *record, GCancellable *cancellable,
                          FlExperimentFunc on_progress, gpointer data, GError **error);
FlDiagnosis *fl_diagnosis_ref (FlDiagnosis *self);
void fl_diagnosis_unref (FlDiagnosis *self);

/* Whether anything is known to be wrong, whoever is to blame. */
gboolean fl_diagnosis_found_fault (const FlDiagnosis *self);

/* Whether one of its defects is a cause of the verdict. */
gboolean fl_diagnosis_blames (const FlDiagnosis *self, const FlDefect *defect);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDiagnosis, fl_diagnosis_unref)
