/* Is it the kernel, the compiler, the hardware, or rounding? */
#pragma once

#include "fl-defect.h"
#include "fl-run.h"

typedef enum {
  FL_OUTCOME_RUNNING,
  FL_OUTCOME_CLEAN,   /* It found nothing wrong, or its change cured the difference. */
  FL_OUTCOME_FAULTY,  /* It found a fault, or the difference remained. */
  FL_OUTCOME_SKIPPED, /* It could not be done. */
} FlOutcome;

extern const char *const fl_outcome_ids[];

typedef struct {
  const char *id;
  const char *title; /* Translated. */
  FlOutcome outcome;
  char *detail;
} FlExperiment;

/* What is to be diagnosed: a run, and how it went. */
typedef struct {
  FlDeviceInfo *device;
  FlRunOptions options; /* Its reference must list the devices. */
  FlFrame *frame;       /* NULL if it gave none. */
  GError *error;        /* What ended it, or NULL. */
} FlRunRecord;

/* The copy keeps all that it names. */
FlRunRecord *fl_run_record_copy (const FlRunRecord *self);
void fl_run_record_free (FlRunRecord *self);

typedef struct {
  FlEvidence evidence;
  FlVerdict verdict;
  FlPlant plant;
  FlTest *truth; /* The case with its expected values, or NULL. */
  char *headline;
  char *obstacle;         /* Why an experiment could not run, if that is in the evidence. */
  GPtrArray *experiments; /* FlExperiment */
  GPtrArray *defects;     /* FlDefect, from Oclgrind. */
  GArray *remarks;        /* FlRemark: those, by line of the source. */
  GPtrArray *unchecked;   /* Sentences, like the next. */
  GPtrArray *advice;
  guint runs; /* On the device, of the case as it is. */
  guint failed_runs;
} FlDiagnosis;

/* Called on the diagnosing thread when an experiment begins and when it ends. @frame shows its
 * diff, and may be NULL. */
typedef void (*FlExperimentFunc) (const FlExperiment *experiment, FlFrame *frame, gpointer data);

/* Whether a run that ended so can be diagnosed: one that never began cannot. */
gboolean fl_error_is_symptom (const GError *error);

/* Blocks, for seconds. Fails only if it is cancelled or the case cannot be read. */
FlDiagnosis *fl_diagnose (const FlRunRecord *record, GCancellable *cancellable,
                          FlExperimentFunc on_experiment, gpointer data, GError **error);
FlDiagnosis *fl_diagnosis_ref (FlDiagnosis *self);
void fl_diagnosis_unref (FlDiagnosis *self);

/* Whether anything is known to be wrong, whoever is to blame. */
gboolean fl_diagnosis_found_fault (const FlDiagnosis *self);

/* Writes the headline, the advice and the remarks from the rest. @work may be NULL. */
void fl_diagnosis_explain (FlDiagnosis *self, const FlCase *work);
/* "kernel (race)", in ids. */
char *fl_diagnosis_name_verdict (const FlDiagnosis *self);
/* A sentence for each defect. */
GPtrArray *fl_diagnosis_list_findings (const FlDiagnosis *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDiagnosis, fl_diagnosis_unref)
