/* What an experiment works with: the run that is being diagnosed, what earlier experiments found
 * and left behind, and ways to run a variant of the case. It belongs to the diagnosing thread. */
#pragma once

#include "fl-cpu-references.h"
#include "fl-dialect.h"
#include "fl-experiment.h"
#include "fl-freedom.h"
#include "fl-health-run.h"
#include "fl-run-record.h"
#include "fl-taint.h"

/* The memory test, and then the scenarios. */
#define FL_N_HEALTH_RUNS 4

struct _FlDiagnosisState {
  /* What is being diagnosed. The first three are borrowed. */
  const FlRunRecord *record;
  FlDeviceInfo *device;
  FlDeviceList *devices;
  FlWaitOptions wait; /* With a cache of workers, which the state owns. */
  FlPlant plant;
  FlTest *test; /* With the results that came with it; NULL if the run cannot be made a case. */
  FlCase *work; /* That test's. */
  FlDialect *dialect; /* The device's. Like the next two, it is there if the case is. */
  FlCase *cpu_work;   /* The case in that dialect. */
  FlKernelFacts facts;
  FlCheckerOptions checking;
  FlPool *pool;

  /* Set before each experiment. */
  GPtrArray *defects;         /* FlDefect, borrowed from all that have ended. */
  FlEvidence evidence;        /* Of all that have ended. */
  FlExperimentResult *result; /* Of the one that is about to run; borrowed. */
  FlFrame *picture;           /* NULL; the experiment may put a frame here to be shown with it. */

  /* Left by experiments for later ones. All is NULL or FALSE until then. */
  FlCheckReport *report; /* Of the run with checks. */
  FlTaint taint;         /* Its cells are set aside in every later result. */
  FlHealthRun *health_runs[FL_N_HEALTH_RUNS];
  gboolean small_run_is_right; /* A built-in kernel matched its own reference on Oclgrind. */
  FlTest *expected;            /* The case with its expected values. */
  gboolean expected_is_given;  /* By the file, a twin or a scenario; not by the CPU references. */
  const FlDeviceInfo *expected_from; /* The reference device, if they are its values. */
  FlFreedom *freedom;                /* Once it has been measured. */
  FlTest *exact;                     /* What was expected before that freedom was allowed for. */
  FlExplanation explanation;         /* Of the last result that it was measured for. */
  GError *freedom_error;
  guint64 chaotic_cells; /* That the freedom explains, though they are grossly different. */
  FlCpuReferences *references;
  const FlCpuReference *reference;    /* The quickest of those that can be trusted. */
  FlReadback *readback;               /* The device's: a wrong one if there is any. */
  GError *failure;                    /* What ended the runs on the device. */
  gboolean always_fails;              /* No run on the device was right. */
  gboolean guards_repeat;             /* Every run left the same in the guards. */
  const FlDeviceInfo *hanging_device; /* A driver on which it did not end, if it ended on none. */
  gboolean strict_fails; /* Strict maths was tried on the device, and did not cure it. */
  gboolean strict_cures;
  gboolean images_may_explain; /* The precision of images may account for the wrong cells. */
};

/* Fails if the run's case cannot be read. Clear @self either way. */
gboolean fl_diagnosis_state_init (FlDiagnosisState *self, const FlRunRecord *record,
                                  GCancellable *cancellable, GError **error);
void fl_diagnosis_state_clear (FlDiagnosisState *self);

/* Records that the running experiment, which the verdict needs, was stopped by @error. */
void fl_diagnosis_state_note_obstacle (FlDiagnosisState *self, const GError *error);
/* The same if @error, which may be NULL, is a full disk: after that, no failure proves anything. */
void fl_diagnosis_state_note_full_disk (FlDiagnosisState *self, const GError *error);

/* Each runs @variant once, and returns a new readback or NULL. An error that is not asked for is
 * logged. Any other device than the suspect reads it in its dialect. A CPU reference runs it
 * unoptimised and with strict maths. */
FlReadback *fl_diagnosis_state_run (FlDiagnosisState *self, const FlDeviceInfo *device,
                                    const FlCase *variant, FlExecutorMode mode, GError **error);
FlReadback *fl_diagnosis_state_run_suspect (FlDiagnosisState *self, const FlCase *variant,
                                            GError **error);
FlReadback *fl_diagnosis_state_run_reference (FlDiagnosisState *self, const FlDeviceInfo *device,
                                              const FlCase *variant, GError **error);

/* Makes @test, which has expected values, the state's own. */
void fl_diagnosis_state_expect (FlDiagnosisState *self, const FlTest *test);

/* How many independent sources give what is expected, within its allowance. */
guint fl_diagnosis_state_count_confirmations (const FlDiagnosisState *self);

/* Whether the case's images are inexact, and two runs' outputs are so near that this may be why
 * they differ. Both are indexed like the case's buffers. */
gboolean fl_diagnosis_state_is_within_image_error (const FlDiagnosisState *self, GBytes *const *one,
                                                   GBytes *const *other);

/* These compare with the expected values, which must be known; inputs and guards count too. */
FlFrame *fl_diagnosis_state_compare (const FlDiagnosisState *self, const FlReadback *readback);
FlResult fl_diagnosis_state_grade (const FlDiagnosisState *self, const FlReadback *readback);

/* Makes that comparison the running experiment's picture, if there is a readback and something to
 * compare it with. */
void fl_diagnosis_state_show (FlDiagnosisState *self, const FlReadback *readback);

/* Likewise for a frame that exists, or NULL. */
void fl_diagnosis_state_show_frame (FlDiagnosisState *self, FlFrame *frame);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlDiagnosisState, fl_diagnosis_state_clear)
