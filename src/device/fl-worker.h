/* An OpenCL driver in a worker process of its own: requests to it, and plain words for how they
 * fail.
 *
 * Requests are queued and run in order; fl_worker_wait() reports the first that failed. A worker
 * belongs to one thread at a time, and another thread stops it through its cancellable. The caller
 * owns what is returned, unless it says otherwise. */
#pragma once

#include "fl-case.h"
#include "fl-device-info.h"
#include "fl-pool.h"
#include "fl-wait-options.h"

typedef struct _FlWorker FlWorker;

/* What kernels do with an image. The values are those of cl_mem_flags. */
typedef enum {
  FL_IMAGE_READ_AND_WRITTEN = 1 << 0,
  FL_IMAGE_WRITTEN = 1 << 1,
  FL_IMAGE_READ = 1 << 2,
} FlImageAccess;

/* Starts a worker that sees only @icd_library, or every driver for NULL. @remote and @setting may
 * be NULL; see FlDeviceInfo. */
FlWorker *fl_worker_start (const char *remote, const char *icd_library, const char *setting,
                           const FlWaitOptions *wait, GError **error);

/* Starts a worker and opens @device in it. */
FlWorker *fl_worker_open (const FlDeviceInfo *device, const FlWaitOptions *wait, GError **error);

void fl_worker_free (FlWorker *self);

/* Prepares it for another user: releases all memory, forgets the programs' numbers and what was
 * printed, and from then on waits as @wait says. Fails if the worker does not answer. */
gboolean fl_worker_reset (FlWorker *self, const FlWaitOptions *wait, GError **error);

/* Makes it forget its FlWaitOptions, for a time without a user. Reset it before the next request.
 */
void fl_worker_set_idle (FlWorker *self);

/* Whether it has crashed, timed out, been stopped, or failed at anything but compiling. */
gboolean fl_worker_has_failed (FlWorker *self);

/* The worker owns both. It has no device unless it came from fl_worker_open(). */
const FlDeviceInfo *fl_worker_get_device (FlWorker *self);
const FlWaitOptions *fl_worker_get_wait (FlWorker *self);

/* Where the blocks for reading and writing come from. The worker owns it. */
FlPool *fl_worker_get_pool (FlWorker *self);

/* These wait for their answers. The list has FL_LIST_TYPE, and the kernels FL_KERNELS_TYPE. */
GVariant *fl_worker_describe (FlWorker *self, guint program, GError **error);
GVariant *fl_worker_list (FlWorker *self, GError **error);
GStrv fl_worker_list_drivers (FlWorker *self, GError **error);
GVariant *fl_worker_list_cards (FlWorker *self, GError **error); /* FL_CARDS_TYPE */

/* An array of the FlImageFormat that the device lists and Faultline knows. */
GArray *fl_worker_list_image_formats (FlWorker *self, FlImageType type, FlImageAccess access,
                                      GError **error);

/* Builds @program just as it is, and waits. Launches name it by @number, which another program may
 * have had before. A recent build of an equal program is reused, and older ones are released. */
gboolean fl_worker_build_program (FlWorker *self, guint number, const FlProgram *program,
                                  GError **error);

/* Likewise, for one source. */
gboolean fl_worker_build (FlWorker *self, guint program, const char *source, const char *options,
                          GError **error);

/* Of all the case's programs, or NULL before the first is built. The worker owns the result, until
 * the next call. */
const char *fl_worker_get_build_log (FlWorker *self);

/* Memory objects are numbered by the caller; @name is for messages. */
void fl_worker_allocate (FlWorker *self, guint buffer, const char *name, guint64 size_bytes);

/* Also allocates its buffer, if it has one. The calls below take an image as the bytes of its
 * cells. */
void fl_worker_create_image (FlWorker *self, guint buffer, const FlBuffer *image,
                             FlImageAccess access);
void fl_worker_release (FlWorker *self, guint buffer);
void fl_worker_fill (FlWorker *self, guint buffer, const void *pattern, gsize pattern_size);

/* Fills all @size_bytes of a buffer with one element. */
void fl_worker_fill_with (FlWorker *self, guint buffer, gsize size_bytes, FlElement element,
                          guint64 bits);

/* At most one of them may be an image without a buffer. */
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
