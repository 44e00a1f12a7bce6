/* The CPU references: Oclgrind and the CPU's OpenCL devices, which run a case unoptimised and with
 * strict maths. They belong to one thread, and each runs on a thread of its own meanwhile. */
#pragma once

#include "fl-check-task.h"
#include "fl-device-list.h"
#include "fl-executor.h"
#include "fl-expected-origin.h"
#include "fl-outputs.h"
#include "fl-taint.h"

typedef struct {
  const FlDeviceInfo *device;
  gboolean independent; /* Of the driver under test. */
  FlWaitOptions wait;
  FlExecutor *executor;
  gboolean is_optimised; /* Only while it agrees with the suspect. */

  /* After a run, one of the two; or neither if it was not asked. */
  FlReadback *readback;
  GError *error;
} FlCpuReference;

typedef struct {
  FlDeviceList *devices;
  FlCpuReference items[FL_MAX_CPU_REFERENCES];
  guint count;
  double operations; /* Of the case; negative until they have been counted. */

  /* The caller may set these before a run. */
  gboolean wants_two; /* Independent ones, even if that takes Oclgrind a while. */
  FlTaint taint;      /* Its cells are set aside in every result. */
  FlCheckTask *check; /* Of the case, or NULL. A fault that it finds spares a slow Oclgrind. */

  /* The outcome of the last run. */
  const FlCpuReference *chosen; /* Whose values stand for all; NULL if none answered. */
  guint n_independent;          /* That agree with the chosen, itself included. */
  gboolean divided;             /* Two of them differ beyond rounding. */
} FlCpuReferences;

/* Oclgrind gets @simulator_share of the timeout. */
FlCpuReferences *fl_cpu_references_new (FlDeviceList *devices, const FlDeviceInfo *suspect,
                                        const FlWaitOptions *wait, double simulator_share);
void fl_cpu_references_free (FlCpuReferences *self);

/* Runs two references at once, and the third if those leave the matter open or @all is set. Later
 * calls are for the same case with other contents. If the references disagree, one that agrees with
 * @suspect, which may be NULL, is preferred. */
void fl_cpu_references_run (FlCpuReferences *self, const FlCase *work, const FlReadback *suspect,
                            gboolean all);

/* For a launch of a trace, of which there are about @n_cases in this shape. It runs one independent
 * reference, and in a second try for the same contents the others. The one that is nearest to
 * @recorded is chosen, and they do not count as divided. */
void fl_cpu_references_run_for_recording (FlCpuReferences *self, const FlCase *work,
                                          const FlReadback *recorded, guint n_cases,
                                          gboolean is_second_try);

/* Lets their workers go, and keeps their results. */
void fl_cpu_references_release_workers (FlCpuReferences *self);

/* Ends all but the quickest reference that can be trusted. */
void fl_cpu_references_keep_quickest (FlCpuReferences *self, const FlCase *work);

gboolean fl_cpu_references_agrees_with (const FlCpuReferences *self, const FlCase *work,
                                        const FlCpuReference *reference);

/* The quickest of those that agree with the chosen one; NULL if none gave a result. */
const FlCpuReference *fl_cpu_references_find_quickest (const FlCpuReferences *self,
                                                       const FlCase *work);

/* Of the chosen one's values. */
FlExpectedOrigin fl_cpu_references_get_origin (const FlCpuReferences *self, const FlCase *work);

/* Whether Oclgrind could be expected to finish it. */
gboolean fl_case_suits_simulator (const FlCase *work);

/* Whether it would take about a second. @operations are those of FlKernelFacts. */
gboolean fl_simulator_is_quick (const FlCase *work, double operations);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCpuReferences, fl_cpu_references_free)
