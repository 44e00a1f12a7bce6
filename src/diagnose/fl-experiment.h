/* An experiment, and the result of running one. The experiments are listed in
 * fl-experiment-table.c. A result holds values only, and is worded when it is shown. Once its
 * experiment has ended it never changes, so threads may share it. */
#pragma once

#include "fl-error-record.h"
#include "fl-verdict.h"

#define FL_MAX_NEEDS 5

typedef struct _FlDiagnosisState FlDiagnosisState;
typedef struct _FlExperimentResult FlExperimentResult;

/* Every experiment asks whether all is well. */
typedef enum {
  FL_ANSWER_UNKNOWN, /* It could not be done. */
  FL_ANSWER_YES,     /* It found nothing wrong, or its change cured the difference. */
  FL_ANSWER_NO,      /* It found a fault, or the difference remained. */
} FlAnswer;

/* Indexed by FlAnswer: the `outcome` in JSON. */
extern const char *const fl_answer_ids[];

typedef gboolean FlNeedFunc (const FlDiagnosisState *state);
/* Fills in @result. */
typedef FlAnswer FlRunExperimentFunc (FlDiagnosisState *state, FlExperimentResult *result);
/* Returns sentences in the current locale, which the caller frees. */
typedef char *FlDescribeFunc (const FlExperimentResult *result);
/* Adds a newly allocated sentence for each thing that the experiment left open. */
typedef void FlListUncheckedFunc (const FlExperimentResult *result, GPtrArray *sentences);

typedef struct {
  const char *id;
  const char *title; /* Untranslated. Without one, it adds evidence but is not shown. */
  FlNeedFunc *needs[FL_MAX_NEEDS]; /* It runs only if all hold; they are tested in order. */
  FlRunExperimentFunc *run;
  FlDescribeFunc *describe;            /* Not called for a result with an error. */
  FlListUncheckedFunc *list_unchecked; /* May be NULL. */
  guint variant;                       /* Tells apart the rows that share a function. */
  gboolean is_of_kernel;               /* It looks for the kernel's own faults. */
} FlExperiment;

/* It owns all its fields. */
struct _FlExperimentResult {
  const FlExperiment *experiment;
  FlAnswer answer;
  FlEvidence evidence; /* What this experiment alone found. */

  /* A cause of rounding that it tried alone, and the most that this moved a value; or zeros. */
  FlCauses tried_cause;
  guint64 effect_ulp;

  FlCauses operation_of; /* The cause of rounding whose operation its words name, or 0. */

  GPtrArray *defects; /* FlDefect, or NULL. The causes of those that count become evidence. */
  guint runs;         /* On the device, of the case as it is. */
  guint failed_runs;

  FlErrorRecord *error;    /* What ended it, or NULL. */
  FlErrorRecord *obstacle; /* An error after which no failure proves anything, or NULL. */

  gpointer values; /* For its words, of a type that only the experiment knows; or NULL. */
  GDestroyNotify clear_values;
};

FlExperimentResult *fl_experiment_result_new (const FlExperiment *experiment);
FlExperimentResult *fl_experiment_result_ref (FlExperimentResult *self);
void fl_experiment_result_unref (FlExperimentResult *self);

/* Returns zeroed values, which the result owns. @clear may be NULL. */
gpointer fl_experiment_result_new_values (FlExperimentResult *self, gsize size_bytes,
                                          GDestroyNotify clear);

/* Keeps @error as what ended the experiment, and returns FL_ANSWER_UNKNOWN. */
FlAnswer fl_experiment_result_give_up (FlExperimentResult *self, const GError *error);

gboolean fl_experiment_result_is_shown (const FlExperimentResult *self);

/* One line in the current locale. The caller frees it. */
char *fl_experiment_result_describe (const FlExperimentResult *self);

/* All that an array of FlExperimentResult shows. It is a pure function of them. */
FlEvidence fl_evidence_gather (GPtrArray *results);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlExperimentResult, fl_experiment_result_unref)
