/* What the experiments share. Each runs a copy of the case, and adds to the evidence. */
#pragma once

#include "fl-cpu-references.h"
#include "fl-diagnosis.h"
#include "fl-judge.h"

typedef struct {
  const FlRunRecord *record;
  const FlDeviceInfo *device;
  FlDeviceList *devices;
  FlWaitOptions wait;
  FlExperimentFunc on_experiment;
  gpointer data;

  FlDiagnosis *diagnosis;
  FlEvidence *evidence; /* The diagnosis's. */
  gboolean is_scenario;
  FlTest *test; /* The case below, with the results that came with it. */
  FlCase *work; /* NULL for the memory test, and for a scenario that gave no frame. */

  FlCpuReferences *references;
  FlCase *checked;               /* What Oclgrind checked of a user's case, or NULL. */
  FlStatus small_run;            /* Of a scenario on Oclgrind, against its reference. */
  gboolean amplifies_rounding;   /* Library errors that are permitted change its result grossly. */
  const FlCpuReference *witness; /* The quickest that can be trusted, or NULL. */
  FlTest *truth;                 /* The case with its expected values, or NULL if there are none. */
  gboolean truth_is_given;       /* By the file, a twin or a scenario; not by the witnesses. */
  FlSimulation *simulation;
  FlPool *pool;

  FlReadback *readback; /* The device's: a wrong one if there is any. NULL if it gave none. */
  GError *failure;      /* Why not. */
} FlLab;

/* @title is translated. */
void fl_lab_begin (FlLab *self, const char *id, const char *title);
/* @readback, which may be NULL, is pictured against the expected values. */
void fl_lab_end (FlLab *self, FlOutcome outcome, const FlReadback *readback, const char *format,
                 ...) G_GNUC_PRINTF (4, 5);
void fl_lab_end_with_frame (FlLab *self, FlOutcome outcome, FlFrame *frame, const char *detail);
void fl_lab_admit (FlLab *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Records that an experiment which the verdict needs could not run, and why. */
void fl_lab_note_obstacle (FlLab *self, const GError *error);
/* The same if @error, which may be NULL, is a full disk: after that, no failure proves anything. */
void fl_lab_note_full_disk (FlLab *self, const GError *error);

/* Takes over @variant, and runs it once in a worker of its own. */
FlReadback *fl_lab_run_on_device (FlLab *self, FlCase *variant, GError **error);
FlReadback *fl_lab_run_on_witness (FlLab *self, const FlDeviceInfo *witness, FlCase *variant,
                                   GError **error);

/* Against the expected values; inputs and guards count too. */
FlFrame *fl_lab_judge (FlLab *self, const FlReadback *readback);
FlResult fl_lab_grade (FlLab *self, const FlReadback *readback);
/* A whole experiment: runs @variant, which it takes over, on the device. Returns whether the result
 * is right, and stores it in @readback unless that is NULL. */
gboolean fl_lab_try_cure (FlLab *self, const char *id, const char *title, FlCase *variant,
                          FlReadback **readback);

/* The experiments, in their order. */
void fl_lab_check_kernel (FlLab *self);
void fl_lab_find_truth (FlLab *self);
void fl_lab_repeat (FlLab *self);
void fl_lab_check_ending (FlLab *self);
void fl_lab_check_health (FlLab *self);
void fl_lab_check_rounding (FlLab *self);
void fl_lab_check_expectation (FlLab *self);
void fl_lab_check_compiler (FlLab *self);
