/* Checks a run's kernel beside the run, on a thread of its own: it waits for the checker, and then
 * has FlRunOptions.check_kernel weigh what that found. A job belongs to the thread of its run. */
#pragma once

#include "fl-frame-source.h"

typedef struct _FlCheckJob FlCheckJob;

/* It owns nothing. */
typedef struct {
  FlDeviceInfo *device;        /* Like the options, it must outlive the job. */
  const FlRunOptions *options; /* Their on_checked is called on the job's thread. */
  GCancellable *cancellable;   /* May be NULL. */
  FlCheckTask *task;
  const FlFrame *frame; /* That began with the task's contents, or NULL if the run has failed. */
  const GError *error;  /* That it failed with, or NULL. */
} FlCheckJobInput;

FlCheckJob *fl_check_job_start (const FlCheckJobInput *input);

/* Cancels it if it has not ended. */
void fl_check_job_free (FlCheckJob *self);

/* The job owns the result. Each returns NULL if the job was cancelled, and the first also while it
 * is running. */
FlKernelCheck *fl_check_job_peek (FlCheckJob *self);
FlKernelCheck *fl_check_job_wait (FlCheckJob *self);

/* Whether the kernel has been shown to write nowhere that it must not, so that the workers which
 * ran it can serve other kernels. */
gboolean fl_check_job_spares_workers (FlCheckJob *self);
