/* The witnesses: Oclgrind and the CPU's OpenCL devices, unoptimised and with strict maths. */
#pragma once

#include "fl-device-list.h"
#include "fl-executor.h"
#include "fl-outputs.h"

#define FL_MAX_CPU_REFERENCES 3

typedef struct {
  const FlDeviceInfo *device;
  gboolean independent; /* Of the driver under test. */
  FlWaitOptions wait;
  FlExecutor *executor;

  /* After a hearing, one of the two; or neither if it was not asked. */
  FlReadback *readback;
  GError *error;
} FlCpuReference;

typedef struct {
  FlDeviceList *devices;
  FlCpuReference items[FL_MAX_CPU_REFERENCES];
  guint count;

  /* The outcome of the last hearing. */
  const FlCpuReference *chosen; /* Whose values stand for all; NULL if none answered. */
  guint n_independent;          /* That agree with the chosen, itself included. */
  gboolean divided;             /* Two of them differ beyond rounding. */
} FlCpuReferences;

/* Oclgrind gets @simulator_share of the timeout. */
FlCpuReferences *fl_cpu_references_new (FlDeviceList *devices, const FlDeviceInfo *suspect,
                                        const FlWaitOptions *wait, double simulator_share);
void fl_cpu_references_free (FlCpuReferences *self);

/* Asks two witnesses at once, and the third if those leave the matter open or @all is set. Later
 * hearings are for the same case with other contents. If the witnesses are divided, @suspect, which
 * may be NULL, gets the benefit of the doubt. */
void fl_cpu_references_run (FlCpuReferences *self, const FlCase *work, const FlReadback *suspect,
                            gboolean all);

/* Dismisses all but the quickest witness that can vouch for a result. */
void fl_cpu_references_keep_quickest (FlCpuReferences *self, const FlCase *work);

gboolean fl_cpu_references_agrees_with (const FlCpuReferences *self, const FlCase *work,
                                        const FlCpuReference *witness);

/* "Oclgrind and PoCL": those that agree with the chosen. */
char *fl_cpu_references_name_agreeing (const FlCpuReferences *self, const FlCase *work);

/* Why agreement with the chosen proves nothing, or NULL if it does. */
char *fl_cpu_references_explain_doubt (const FlCpuReferences *self);

/* Whether Oclgrind could be expected to finish it. */
gboolean fl_case_suits_simulator (const FlCase *work);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCpuReferences, fl_cpu_references_free)
