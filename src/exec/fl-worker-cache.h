/* Idle workers, so that the variants of a case need not each start a process and build its
 * programs. To use one, put it in FlWaitOptions.cache: executors do the rest.
 *
 * Any thread may call these functions. A worker that is taken belongs to the taker alone. */
#pragma once

#include "fl-worker.h"

#define FL_MAX_IDLE_WORKERS 6

FlWorkerCache *fl_worker_cache_new (void);
FlWorkerCache *fl_worker_cache_ref (FlWorkerCache *self);

/* The last reference ends the idle workers. */
void fl_worker_cache_unref (FlWorkerCache *self);

/* For a cache that outlives its work. This waits for the workers to end. */
void fl_worker_cache_end_idle (FlWorkerCache *self);

/* Returns: (transfer full): an idle worker for that device and its setting, or else a new one. It
 * holds no memory. */
FlWorker *fl_worker_cache_take (FlWorkerCache *self, const FlDeviceInfo *device,
                                const FlWaitOptions *wait, GError **error);

/* Takes @worker over, and releases its memory. One that has failed is ended instead. Do not give
 * back a worker whose kernel wrote out of bounds: on a CPU driver it may be corrupt. */
void fl_worker_cache_give_back (FlWorkerCache *self, FlWorker *worker);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlWorkerCache, fl_worker_cache_unref)
