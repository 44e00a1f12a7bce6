#include "fl-executor.h"

#include "fl-build.h"
#include "fl-bytes.h"
#include "fl-check-images.h"
#include "fl-code.h"
#include "fl-driver-signatures.h"
#include "fl-inspect.h"
#include "fl-launch-check.h"
#include "fl-other-poison.h"
#include "fl-worker-cache.h"

#include <glib/gi18n.h>

/* The worker's numbers for the buffers that stand in for images begin here. */
#define FIRST_STAND_IN (G_MAXUINT32 - FL_MAX_BUFFERS)

struct _FlExecutor {
  FlWorker *worker;
  GPtrArray *signatures;
  FlExecutorMode mode;
  gboolean guarded;
  guint first_buffer;   /* The worker's number for it. */
  FlWorkerCache *cache; /* NULL unless the worker is to go back there. */
  GBytes *likely[FL_MAX_BUFFERS];
};

/* An image has none, even one that is made from a buffer: that would take an image of a sub-buffer,
 * and so test another path of the driver than the case does. */
static gsize
guard_of (const FlExecutor *self, const FlBuffer *buffer)
{
  return self->guarded && !fl_buffer_is_image (buffer) ? fl_guard_size (buffer) : 0;
}

static gboolean
allocate (FlExecutor *self, const FlCase *work, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    FlImageAccess access;

    if (!fl_buffer_is_image (buffer)) {
      fl_worker_allocate (self->worker, self->first_buffer + i, buffer->name,
                          fl_buffer_size (buffer) + 2 * guard_of (self, buffer));
      continue;
    }
    access = fl_case_find_image_access (work, self->signatures, i);
    if (!fl_check_image_format (self->worker, fl_worker_get_device (self->worker), buffer, access,
                                error))
      return FALSE;
    fl_worker_create_image (self->worker, self->first_buffer + i, buffer, access);
  }
  return fl_worker_finish (self->worker, error);
}

static FlWorker *
open_worker (FlExecutor *self, const FlDeviceInfo *device, const FlWaitOptions *wait,
             GError **error)
{
  /* Without guards nothing would show that a kernel has corrupted the worker; and Oclgrind's log
   * belongs to one process. */
  if (wait->cache == NULL || self->mode == FL_EXECUTOR_BARE)
    return fl_worker_open (device, wait, error);

  self->cache = fl_worker_cache_ref (wait->cache);
  return fl_worker_cache_take (wait->cache, device, wait, error);
}

static gboolean
describe_kernels (FlExecutor *self, const FlCase *work, GError **error)
{
  if (self->mode != FL_EXECUTOR_REWRITTEN) {
    self->signatures = fl_inspect_kernels (self->worker, work, FALSE, error);
    return self->signatures != NULL &&
           fl_case_check_launches (work, self->signatures, fl_worker_get_device (self->worker),
                                   error);
  }
  self->signatures = fl_signatures_new ();
  for (guint i = 0; i < work->programs->len; i++) {
    g_autoptr (GVariant) kernels = fl_worker_describe (self->worker, i, error);

    if (kernels == NULL)
      return FALSE;
    fl_signatures_add_from_driver (self->signatures, i, kernels);
  }
  return TRUE;
}

static gboolean
build (FlExecutor *self, const FlDeviceInfo *device, const FlCase *work, GError **error)
{
  g_autoptr (FlCase) simulated = NULL;

  if (self->mode != FL_EXECUTOR_REWRITTEN || device->type != FL_DEVICE_SIMULATOR)
    return fl_build_case (self->worker, device, work, error);
  simulated = fl_case_copy (work);
  fl_case_add_option (simulated, "-DFAULTLINE_SIMULATED");
  return fl_build_case (self->worker, device, simulated, error);
}

/* A layer lies over every driver, so its faults would be in what the device is compared with. */
static FlDeviceInfo *
choose_layers (const FlDeviceInfo *device, FlExecutorMode mode)
{
  gboolean is_reference = mode == FL_EXECUTOR_REFERENCE || mode == FL_EXECUTOR_REWRITTEN;

  if (is_reference && g_getenv ("OPENCL_LAYERS") != NULL)
    return fl_device_info_with_setting (device, "OPENCL_LAYERS=");
  return fl_device_info_ref ((FlDeviceInfo *) device);
}

FlExecutor *
fl_executor_new (const FlDeviceInfo *device, const FlCase *work, FlExecutorMode mode,
                 const FlWaitOptions *wait, GError **error)
{
  g_autoptr (FlExecutor) self = g_new0 (FlExecutor, 1);
  g_autoptr (FlDeviceInfo) opened = choose_layers (device, mode);

  self->mode = mode;
  /* A simulator checks every access itself. */
  self->guarded = mode < FL_EXECUTOR_BARE && device->type != FL_DEVICE_SIMULATOR;
  if (!fl_case_check_needs (work, device, error))
    return NULL;
  self->worker = open_worker (self, opened, wait, error);
  if (self->worker == NULL || !build (self, device, work, error))
    return NULL;
  if (!describe_kernels (self, work, error) || !allocate (self, work, error))
    return NULL;
  g_free (fl_worker_take_output (self->worker));
  return g_steal_pointer (&self);
}

gboolean
fl_executor_move (FlExecutor *self, const FlCase *work, GError **error)
{
  guint old = self->first_buffer;

  /* While the old ones are held, the driver cannot hand out the same memory. */
  self->first_buffer += FL_MAX_BUFFERS + 1;
  if (!allocate (self, work, error))
    return FALSE;
  for (guint i = 0; i < work->buffers->len; i++)
    fl_worker_release (self->worker, old + i);
  return fl_worker_finish (self->worker, error);
}

void
fl_executor_free (FlExecutor *self)
{
  if (self->worker != NULL)
    fl_worker_cache_give_back (self->cache, self->worker);
  g_clear_pointer (&self->cache, fl_worker_cache_unref);
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    g_clear_pointer (&self->likely[i], g_bytes_unref);
  g_free (self);
}

FlWorker *
fl_executor_get_worker (FlExecutor *self)
{
  return self->worker;
}

GPtrArray *
fl_executor_get_signatures (FlExecutor *self)
{
  return self->signatures;
}

static guint64
poison_of (const FlBuffer *buffer, gboolean other_poison)
{
  return other_poison ? FL_OTHER_POISON : fl_element_poison (buffer->element);
}

static gboolean
write_contents (FlExecutor *self, guint number, gsize offset, GBytes *contents, GError **error)
{
  guint64 pool_offset;

  /* An output that is fed back lies in the worker's own pool already. */
  if (fl_worker_suits_pieces (self->worker, g_bytes_get_size (contents)) &&
      !fl_pool_find (fl_worker_get_pool (self->worker), contents, &pool_offset))
    return fl_worker_write_in_pieces (self->worker, number, offset, contents, error);
  return fl_worker_write (self->worker, number, offset, contents, error);
}

static gboolean
write_buffers (FlExecutor *self, const FlCase *work, gboolean other_poison, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    gsize guard = guard_of (self, buffer);
    gboolean is_zeroed = self->mode == FL_EXECUTOR_REWRITTEN && buffer->use == FL_USE_SCRATCH;

    if (guard > 0 || (buffer->contents == NULL && self->mode != FL_EXECUTOR_BARE))
      fl_worker_fill_with (self->worker, self->first_buffer + i,
                           fl_buffer_size (buffer) + 2 * guard, buffer->element,
                           is_zeroed ? 0 : poison_of (buffer, other_poison));
    if (buffer->contents != NULL &&
        !write_contents (self, self->first_buffer + i, guard, buffer->contents, error))
      return FALSE;
  }
  return TRUE;
}

/* A planted fault is made by a kernel that takes a buffer, so a copy stands in for an image. */
static gboolean
needs_stand_in (const FlBuffer *buffer, const FlArgument *argument)
{
  return fl_buffer_is_image (buffer) && !fl_image_has_buffer (&buffer->image) &&
         !argument->as_image;
}

static void
launch (FlExecutor *self, const FlCase *work, const FlLaunch *original)
{
  g_autoptr (FlLaunch) placed = fl_launch_copy (original);
  gboolean has_stand_in[FL_MAX_BUFFERS] = { FALSE };

  for (guint i = 0; i < placed->arguments->len; i++) {
    FlArgument *argument = fl_launch_argument (placed, i);
    guint index = argument->buffer;
    const FlBuffer *buffer;

    if (!fl_argument_is_buffer (argument))
      continue;
    buffer = fl_case_buffer (work, index);
    if (argument->part_bytes == 0 && argument->part_offset + guard_of (self, buffer) > 0)
      argument->part_bytes = fl_buffer_size (buffer) - argument->part_offset;
    argument->part_offset += guard_of (self, buffer);
    argument->buffer = self->first_buffer + index;

    if (!needs_stand_in (buffer, argument))
      continue;
    argument->buffer = FIRST_STAND_IN + index;
    if (!has_stand_in[index]) {
      fl_worker_allocate (self->worker, argument->buffer, buffer->name, fl_buffer_size (buffer));
      fl_worker_copy (self->worker, self->first_buffer + index, argument->buffer);
      has_stand_in[index] = TRUE;
    }
  }
  fl_worker_launch (self->worker, placed);

  for (guint i = 0; i < work->buffers->len; i++)
    if (has_stand_in[i]) {
      fl_worker_copy (self->worker, FIRST_STAND_IN + i, self->first_buffer + i);
      fl_worker_release (self->worker, FIRST_STAND_IN + i);
    }
}

void
fl_executor_expect (FlExecutor *self, guint buffer, GBytes *likely)
{
  fl_bytes_set (&self->likely[buffer], likely);
}

/* NULL unless the buffer is large, and worth comparing with something before it is read whole. */
static GBytes *
find_likely (const FlExecutor *self, const FlCase *work, guint index)
{
  const FlBuffer *buffer = fl_case_buffer (work, index);
  GBytes *likely = buffer->use == FL_USE_INPUT ? buffer->contents : self->likely[index];

  if (likely == NULL || g_bytes_get_size (likely) != fl_buffer_size (buffer))
    return NULL;
  return fl_worker_suits_pieces (self->worker, fl_buffer_size (buffer)) ? likely : NULL;
}

GBytes *
fl_executor_read (FlExecutor *self, const FlCase *work, guint buffer, GError **error)
{
  const FlBuffer *memory = fl_case_buffer (work, buffer);
  GBytes *likely = find_likely (self, work, buffer);
  guint number = self->first_buffer + buffer;
  gsize guard = guard_of (self, memory);
  g_autoptr (GBytes) values = NULL;

  if (likely != NULL)
    return fl_worker_read_unless_same (self->worker, number, guard, likely, error);
  values = fl_worker_read (self->worker, number, guard, fl_buffer_size (memory), error);
  if (values == NULL || !fl_worker_finish (self->worker, error))
    return NULL;
  return g_steal_pointer (&values);
}

gboolean
fl_executor_read_in_pieces (FlExecutor *self, const FlCase *work, guint buffer, FlPieceFunc *take,
                            gpointer data, GError **error)
{
  const FlBuffer *memory = fl_case_buffer (work, buffer);

  return fl_worker_read_in_pieces (self->worker, self->first_buffer + buffer,
                                   guard_of (self, memory), fl_buffer_size (memory), take, data,
                                   error);
}

/* Leaves the buffers that are likely to hold something known to read_likely_buffers(). */
static gboolean
read_buffers (FlExecutor *self, const FlCase *work, FlReadback *readback, GError **error)
{
  gboolean reads_guards = self->mode == FL_EXECUTOR_SUSPECT || self->cache != NULL;

  for (guint i = 0; i < work->buffers->len; i++) {
    gsize size_bytes = fl_buffer_size (fl_case_buffer (work, i));
    gsize guard = guard_of (self, fl_case_buffer (work, i));
    guint number = self->first_buffer + i;

    if (fl_case_buffer (work, i)->is_unread)
      continue;
    if (find_likely (self, work, i) == NULL) {
      readback->values[i] = fl_worker_read (self->worker, number, guard, size_bytes, error);
      if (readback->values[i] == NULL)
        return FALSE;
    }
    for (guint side = 0; side < 2 && guard > 0 && reads_guards; side++) {
      readback->guards[i][side] =
          fl_worker_read (self->worker, number, side * (guard + size_bytes), guard, error);
      if (readback->guards[i][side] == NULL)
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
read_likely_buffers (FlExecutor *self, const FlCase *work, FlReadback *readback, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    if (readback->values[i] != NULL || fl_case_buffer (work, i)->is_unread)
      continue;
    readback->values[i] = fl_executor_read (self, work, i, error);
    if (readback->values[i] == NULL)
      return FALSE;
  }
  return TRUE;
}

/* A kernel that wrote on a guard may have written beyond it too, so its worker is not reused. */
static void
check_guards_for_reuse (FlExecutor *self, const FlCase *work, FlReadback *readback,
                        gboolean other_poison)
{
  for (guint i = 0; i < 2 * work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i / 2);
    GBytes **guard = &readback->guards[i / 2][i % 2];

    if (*guard != NULL && self->cache != NULL &&
        !fl_guard_holds_only (*guard, buffer->element, poison_of (buffer, other_poison))) {
      g_debug ("A guard of “%s” is damaged, so the worker will not be reused", buffer->name);
      g_clear_pointer (&self->cache, fl_worker_cache_unref);
    }
    if (self->mode != FL_EXECUTOR_SUSPECT)
      g_clear_pointer (guard, g_bytes_unref);
  }
}

static gboolean
finish (FlExecutor *self, const FlCase *work, GError **error)
{
  g_autoptr (GError) cause = NULL;
  gboolean was_refused;

  if (fl_worker_finish (self->worker, &cause))
    return TRUE;
  was_refused = g_error_matches (cause, FL_ERROR, FL_ERROR_DRIVER) ||
                g_error_matches (cause, FL_ERROR, FL_ERROR_MEMORY);
  if (was_refused && !fl_case_check_kernel_limits (work, self->signatures, error))
    g_debug ("A work-group that is too large explains this: %s", cause->message);
  else
    g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

/* Oclgrind abandons a launch that it cannot simulate, and says so only in what it prints. The
 * outputs that it leaves must not be taken for a result. */
static gboolean
check_simulator_finished (const FlDeviceInfo *device, const char *printed, GError **error)
{
  g_autofree char *reason = NULL;

  if (device->type != FL_DEVICE_SIMULATOR)
    return TRUE;
  reason = fl_code_find (printed, "OCLGRIND FATAL ERROR.*\\n(.*)");
  if (reason == NULL)
    return TRUE;
  if (g_str_has_prefix (reason, "Unsupported float size: 2 "))
    return fl_fail (
        error, FL_ERROR_UNSUPPORTED,
        _ ("“%s” cannot compute in half precision: it lacks the extension cl_khr_fp16."),
        device->name);
  return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Oclgrind could not run the kernel: %s"), reason);
}

static FlReadback *
run_once (FlExecutor *self, const FlCase *work, gboolean other_poison, GError **error)
{
  g_autoptr (FlReadback) readback = g_new0 (FlReadback, 1);
  gint64 start_us = g_get_monotonic_time ();

  if (!write_buffers (self, work, other_poison, error))
    return NULL;
  for (guint i = 0; i < work->launches->len; i++)
    if (self->mode == FL_EXECUTOR_SUSPECT || !fl_case_launch (work, i)->planted)
      launch (self, work, fl_case_launch (work, i));
  if (!read_buffers (self, work, readback, error) || !finish (self, work, error) ||
      !read_likely_buffers (self, work, readback, error)) {
    /* Its guards were not seen. */
    g_clear_pointer (&self->cache, fl_worker_cache_unref);
    return NULL;
  }
  readback->printed = fl_worker_take_output (self->worker);
  readback->seconds = (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  check_guards_for_reuse (self, work, readback, other_poison);
  fl_readback_share_inputs (readback, work);
  if (!check_simulator_finished (fl_worker_get_device (self->worker), readback->printed, error)) {
    g_clear_pointer (&self->cache, fl_worker_cache_unref);
    return NULL;
  }
  return g_steal_pointer (&readback);
}

/* @readback may be NULL. An output that is fed back is never the same twice. */
static void
expect_again (FlExecutor *self, const FlCase *work, const FlReadback *readback)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    gboolean repeats = readback != NULL && !fl_case_feeds_back (work) &&
                       fl_worker_suits_pieces (self->worker, fl_buffer_size (buffer));

    fl_executor_expect (self, i, repeats ? readback->values[i] : NULL);
  }
}

FlReadback *
fl_executor_run_with_other_poison (FlExecutor *self, const FlCase *work, GError **error)
{
  g_autoptr (FlReadback) readback = NULL;
  g_autoptr (FlReadback) again = NULL;

  /* Its outputs are changed below, so it must share none. */
  expect_again (self, work, NULL);
  readback = run_once (self, work, TRUE, error);
  for (guint i = 0; readback != NULL && i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    guint8 *values = fl_block_data (readback->values[i]);

    if (buffer->contents != NULL || buffer->use != FL_USE_OUTPUT)
      continue;
    if (again == NULL && fl_other_poison_is_ambiguous (buffer, values)) {
      again = run_once (self, work, FALSE, error);
      if (again == NULL)
        return NULL;
    }
    readback->unwritten[i] = fl_other_poison_replace (
        buffer, values, again != NULL ? fl_block_data (again->values[i]) : NULL);
  }
  return g_steal_pointer (&readback);
}

FlReadback *
fl_executor_run (FlExecutor *self, const FlCase *work, GError **error)
{
  FlReadback *readback;

  if (self->mode == FL_EXECUTOR_REFERENCE)
    return fl_executor_run_with_other_poison (self, work, error);
  readback = run_once (self, work, FALSE, error);
  if (self->mode == FL_EXECUTOR_SUSPECT)
    expect_again (self, work, readback);
  return readback;
}
