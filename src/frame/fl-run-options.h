/* Everything that describes one run, apart from its device. It is a plain value that borrows what
 * it points to, unless fl_run_options_hold() was called on it. Any thread may call these. */
#pragma once

#include "fl-kernel-check.h"
#include "fl-plant.h"
#include "fl-reference.h"
#include "fl-rounding-allowance.h"
#include "fl-workload.h"

/* A run whose case the checker has run too. It owns nothing. */
typedef struct {
  FlDeviceInfo *device;
  const FlRunOptions *options;
  FlCheckReport *report;
  FlFrame *frame; /* NULL if the run failed first. */
  GError *error;  /* That it failed with, or NULL. */
  GCancellable *cancellable;
} FlCheckedRunInput;

/* Weighs what the checker found. It blocks, and never returns NULL. */
typedef FlKernelCheck *FlCheckKernelFunc (const FlCheckedRunInput *input);

struct _FlRunOptions {
  FlConfig config;
  FlPlant plant;
  const char *build_options; /* The user's, or NULL. */
  double timeout_seconds;

  /* For a workload that takes a draft. */
  FlDraft *draft;
  FlReference reference;
  FlCheckTiming check_timing;

  /* Optional: with fl_check_run() here, frames get an FlKernelCheck. They wait for it only with
   * FL_CHECK_AT_ONCE. The second is called on another thread, with the data below, when it is made.
   * The third ends the check alone. */
  FlCheckKernelFunc *check_kernel;
  void (*on_checked) (FlKernelCheck *check, gpointer data);
  GCancellable *check_cancellable;

  /* Optional: the workload is set up as for this device, whichever it runs on. */
  const FlDeviceInfo *tuned_for;

  /* As in FlWaitOptions. */
  void (*on_slow) (const char *doing, gpointer data);
  gpointer data;
  FlWorkerCache *worker_cache;
};

/* Takes references to the drafts and devices that the options name, and drops them again. */
void fl_run_options_hold (FlRunOptions *self);
void fl_run_options_release (FlRunOptions *self);

/* "heat (512×512)", or the name of a draft. The caller owns it. */
char *fl_run_options_get_name (const FlRunOptions *self);

/* A new test with which to repeat @frame, or the run if @frame is NULL. Returns NULL without an
 * error if no case can stand for it. It may wait for other processes. */
FlTest *fl_run_options_make_test (const FlRunOptions *self, const FlFrame *frame, GError **error);

/* For a NULL workload, these accept the faults that every workload takes. */
gboolean fl_workload_takes_plant (const FlWorkload *self, FlPlant plant);
gboolean fl_workload_parse_plant (const FlWorkload *self, const char *text, FlPlant *plant,
                                  GError **error);
