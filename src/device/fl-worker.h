/* A driver at arm's length: requests to a worker process, and plain words for how they fail.
 *
 * Requests are queued and run in order; fl_worker_wait() reports the first that failed. A worker
 * belongs to one thread, and another thread stops it through its cancellable. */
#pragma once

#include "fl-case.h"
#include "fl-device-info.h"
#include "fl-pool.h"

#define FL_DEFAULT_TIMEOUT_SECONDS 20.0

typedef struct _FlWorker FlWorker;

/* How long to wait for a driver, and whom to tell meanwhile. */
typedef struct {
  double timeout_seconds;
  GCancellable *cancellable; /* May be NULL, like the next. */

  /* Called on the worker's thread when a request is slow, with what the driver is doing; and with
   * NULL once it has ended. */
  void (*on_slow) (const char *doing, gpointer data);
  gpointer data;
} FlWaitOptions;

/* Starts a worker that sees only @icd_library, or every driver for NULL. @remote and @setting may
 * be NULL; see FlDeviceInfo. */
FlWorker *fl_worker_start (const char *remote, const char *icd_library, const char *setting,
                           const FlWaitOptions *wait, GError **error);

/* Starts a worker and opens @device in it. */
FlWorker *fl_worker_open (const FlDeviceInfo *device, const FlWaitOptions *wait, GError **error);

void fl_worker_free (FlWorker *self);

/* Where the blocks for reading and writing come from. */
FlPool *fl_worker_get_pool (FlWorker *self);

/* These wait for their answers. The list has FL_LIST_TYPE, and the kernels FL_KERNELS_TYPE. */
GVariant *fl_worker_describe (FlWorker *self, guint program, GError **error);
GVariant *fl_worker_list (FlWorker *self, GError **error);
GStrv fl_worker_list_drivers (FlWorker *self, GError **error);
gboolean fl_worker_build (FlWorker *self, guint program, const char *source, const char *options,
                          GError **error);

/* Of the case's program, once that is built; otherwise NULL. */
const char *fl_worker_get_build_log (FlWorker *self);

/* Buffers are numbered by the caller; @name is for messages. */
void fl_worker_allocate (FlWorker *self, guint buffer, const char *name, guint64 size_bytes);
void fl_worker_release (FlWorker *self, guint buffer);
void fl_worker_fill (FlWorker *self, guint buffer, const void *pattern, gsize pattern_size);

/* Fills all @size_bytes of a buffer with one element. */
void fl_worker_fill_with (FlWorker *self, guint buffer, gsize size_bytes, FlElement element,
                          guint64 bits);
void fl_worker_copy (FlWorker *self, guint from_buffer, guint to_buffer);
void fl_worker_launch (FlWorker *self, const FlLaunch *launch);

/* @contents are copied first, unless they are a block of the worker's pool. */
gboolean fl_worker_write (FlWorker *self, guint buffer, guint64 offset, GBytes *contents,
                          GError **error);

/* The block is filled once this request has been waited for. */
GBytes *fl_worker_read (FlWorker *self, guint buffer, guint64 offset, gsize size_bytes,
                        GError **error);

/* Sends what is queued, and returns a ticket for all of it. */
guint64 fl_worker_submit (FlWorker *self);

/* Each request has the whole timeout, from when the one before it was answered, and more if the
 * machine is busy. After a timeout or a crash the worker is gone, and every later wait fails alike.
 */
gboolean fl_worker_wait (FlWorker *self, guint64 ticket, GError **error);

/* Waits for everything, even after a failure, and reports the first. */
gboolean fl_worker_finish (FlWorker *self, GError **error);

/* The end of what kernels and the driver have printed since the last call. */
char *fl_worker_take_output (FlWorker *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlWorker, fl_worker_free)
