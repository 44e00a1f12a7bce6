/* A whole case, built on one device and ready to run again and again. An executor belongs to
 * one thread at a time. */
#pragma once

#include "fl-pieces.h"
#include "fl-readback.h"
#include "fl-signature.h"

typedef enum {
  /* Buffers have guards, and memory that the case leaves undefined is poisoned. */
  FL_EXECUTOR_SUSPECT,
  /* Likewise with another poison, so that a result which depends on it cannot agree. */
  FL_EXECUTOR_REFERENCE,
  /* Neither, since they would hide from Oclgrind what it looks for. */
  FL_EXECUTOR_BARE,
  /* For a case that checks itself, and whose original has been found fit to launch. There are no
   * guards, and scratch buffers begin as zeros. */
  FL_EXECUTOR_REWRITTEN,
} FlExecutorMode;

typedef struct _FlExecutor FlExecutor;

/* Builds the programs, checks the launches against the kernels, and allocates the memory. With a
 * cache in @wait, the worker comes from there and goes back when the executor is freed. */
FlExecutor *fl_executor_new (const FlDeviceInfo *device, const FlCase *work, FlExecutorMode mode,
                             const FlWaitOptions *wait, GError **error);
void fl_executor_free (FlExecutor *self);

/* @work is the executor's case, or a copy with other contents or launches. Only a suspect runs the
 * planted ones. */
FlReadback *fl_executor_run (FlExecutor *self, const FlCase *work, GError **error);
/* As a CPU reference always does. */
FlReadback *fl_executor_run_with_other_poison (FlExecutor *self, const FlCase *work,
                                               GError **error);

/* What the next run may well leave in an output. A large one that does hold the same takes no
 * memory of its own, so nobody may change it. A suspect expects what its last run left. */
void fl_executor_expect (FlExecutor *self, guint buffer, GBytes *likely);

/* After a run, these read a buffer that its case left unread. See fl-pieces.h. */
GBytes *fl_executor_read (FlExecutor *self, const FlCase *work, guint buffer, GError **error);
gboolean fl_executor_read_in_pieces (FlExecutor *self, const FlCase *work, guint buffer,
                                     FlPieceFunc *take, gpointer data, GError **error);

/* Replaces the buffers by new ones, which lie elsewhere in the device's memory. */
gboolean fl_executor_move (FlExecutor *self, const FlCase *work, GError **error);

/* The executor owns both. */
FlWorker *fl_executor_get_worker (FlExecutor *self);
GPtrArray *fl_executor_get_signatures (FlExecutor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlExecutor, fl_executor_free)
