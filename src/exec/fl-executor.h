/* A whole case, built on one device and ready to run again and again. */
#pragma once

#include "fl-signature.h"
#include "fl-worker.h"

typedef enum {
  FL_EXECUTOR_SUSPECT, /* Buffers are guarded, and poisoned where the case leaves them undefined. */
  FL_EXECUTOR_REFERENCE, /* With another poison, so that a result which depends on it cannot agree.
                          */
  FL_EXECUTOR_BARE,      /* Neither: they would blind Oclgrind. */
} FlExecutorMode;

/* What one run left behind, indexed like the case's buffers. */
typedef struct {
  GBytes *values[FL_MAX_BUFFERS];
  GBytes *guards[FL_MAX_BUFFERS][2]; /* Before and after; only for a guarded suspect. */

  /* Cells that a witness left alone. It gives them the suspect's poison. */
  guint64 unwritten[FL_MAX_BUFFERS];

  char *printed;
  double seconds;
} FlReadback;

void fl_readback_free (FlReadback *self);

typedef struct _FlExecutor FlExecutor;

/* Checks the launches against the kernels, and allocates the buffers. */
FlExecutor *fl_executor_new (const FlDeviceInfo *device, const FlCase *work, FlExecutorMode mode,
                             const FlWaitOptions *wait, GError **error);
void fl_executor_free (FlExecutor *self);

/* @work is the executor's case, or a copy with other contents or launches. Only a suspect runs the
 * planted ones. */
FlReadback *fl_executor_run (FlExecutor *self, const FlCase *work, GError **error);
/* As a witness always does. */
FlReadback *fl_executor_run_with_other_poison (FlExecutor *self, const FlCase *work,
                                               GError **error);

/* Replaces the buffers by new ones, which lie elsewhere in the device's memory. */
gboolean fl_executor_move (FlExecutor *self, const FlCase *work, GError **error);

FlWorker *fl_executor_get_worker (FlExecutor *self);
GPtrArray *fl_executor_get_signatures (FlExecutor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlExecutor, fl_executor_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlReadback, fl_readback_free)
