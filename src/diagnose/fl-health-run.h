#pragma once

#include "fl-run-loop.h"

/* One run of work that is known to be right, on a thread of its own. Each has a new worker, since
 * the kernel under test may have damaged one that it ran in. It belongs to the thread that started
 * it. */
typedef struct _FlHealthRun FlHealthRun;

/* @loop has no callbacks. @device must outlive the run. */
FlHealthRun *fl_health_run_start (FlDeviceInfo *device, const FlRunOptions *options,
                                  const FlRunLoop *loop);

/* Cancels it if it has not ended. */
void fl_health_run_free (FlHealthRun *self);

/* The run owns the result. @cancellable may be NULL. */
const FlRunResult *fl_health_run_wait (FlHealthRun *self, GCancellable *cancellable);

/* Of all its wrong cells, once it has been waited for. */
guint64 fl_health_run_get_hash (const FlHealthRun *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlHealthRun, fl_health_run_free)
