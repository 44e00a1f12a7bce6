/* One workload running on one device, with its totals. Its calls block, and belong to one thread.
 */
#pragma once

#include "fl-frame-source.h"
#include "fl-workloads.h"

typedef struct _FlRun FlRun;

/* Starts a worker, builds the kernels and allocates the buffers. @cancellable must outlive the run.
 */
FlRun *fl_run_new (FlDeviceInfo *device, const FlRunOptions *options, GCancellable *cancellable,
                   GError **error);
void fl_run_free (FlRun *self);

/* Runs and checks the next frame, which the caller owns. After a failure the run is over. */
FlFrame *fl_run_advance (FlRun *self, FlPace pace, GError **error);

/* Waits for the kernel's check, also after the run has failed with @error, which may be NULL. The
 * run owns the result, which is NULL if there is no check or it was cancelled. */
FlKernelCheck *fl_run_finish_check (FlRun *self, const GError *error);

const FlTotals *fl_run_get_totals (FlRun *self);

/* Starts the totals afresh and forgets where cells were wrong. */
void fl_run_clear_findings (FlRun *self);

/* Clears the findings too, so that planted and real faults are never counted together. */
void fl_run_set_plant (FlRun *self, FlPlant plant);

void fl_run_point (FlRun *self, FlPointerAction action, FlPixel pixel);

/* For the benchmark; see FlFrameSource.stage_seconds. */
void fl_run_time_stages (FlRun *self, double *stage_seconds);

/* The memory that the run has taken for its blocks. It stops growing after the first frames. */
gsize fl_run_get_pool_size (FlRun *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlRun, fl_run_free)
