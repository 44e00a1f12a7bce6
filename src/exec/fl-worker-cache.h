/* Idle workers, so that the variants of a case need not each start a process and build its
 * programs. To use one, put it in FlWaitOptions.cache: executors do the rest.
 *
 * Any thread may call these functions. A worker that is taken belongs to the taker alone. */
#pragma once

#include "fl-worker.h"

#define FL_MAX_IDLE_WORKERS 6

FlWorkerCache *fl_worker_cache_new (void);

/* It takes workers from @parent, which may be NULL, when it has none of its own. They return there
 * only by fl_worker_cache_hand_over(), so that a kernel can first be shown to have done no harm. */
FlWorkerCache *fl_worker_cache_new_child (FlWorkerCache *parent);
void fl_worker_cache_hand_over (FlWorkerCache *self);

/* The program's own, for a kernel that is built and run again and again as it is edited. A driver's
 * first build in a process takes several times as long as the next. It is never freed. */
FlWorkerCache *fl_worker_cache_get_lasting (void);

FlWorkerCache *fl_worker_cache_ref (FlWorkerCache *self);

/* The last reference ends the idle workers. */
void fl_worker_cache_unref (FlWorkerCache *self);

/* For a cache that outlives its work. This waits for the workers to end. */
void fl_worker_cache_end_idle (FlWorkerCache *self);

/* Returns: (transfer full): an idle worker for that device and its setting, or else a new one. It
 * holds no memory. Here and in the next, a NULL cache is one that keeps no worker. */
FlWorker *fl_worker_cache_take (FlWorkerCache *self, const FlDeviceInfo *device,
                                const FlWaitOptions *wait, GError **error);

/* Takes @worker over, and releases its memory. One that has failed is ended instead. Do not give
 * back a worker whose kernel wrote out of bounds: on a CPU driver it may be corrupt. */
void fl_worker_cache_give_back (FlWorkerCache *self, FlWorker *worker);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlWorkerCache, fl_worker_cache_unref)
