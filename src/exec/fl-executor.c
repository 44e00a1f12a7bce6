#include "fl-executor.h"

#include "fl-error.h"
#include "fl-inspect.h"
#include "fl-launch-check.h"

/* A finite number of any type, unlike the suspect's poison. */
#define REFERENCE_BYTE 0x5c
#define REFERENCE_POISON 0x5c5c5c5c5c5c5c5cu

struct _FlExecutor {
  FlWorker *worker;
  GPtrArray *signatures;
  FlExecutorMode mode;
  gboolean guarded;
  guint first_buffer; /* The worker's number for it. */
};

void
fl_readback_free (FlReadback *self)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++) {
    g_clear_pointer (&self->values[i], g_bytes_unref);
    g_clear_pointer (&self->guards[i][0], g_bytes_unref);
    g_clear_pointer (&self->guards[i][1], g_bytes_unref);
  }
  g_free (self->printed);
  g_free (self);
}

static gsize
guard_of (const FlExecutor *self, const FlBuffer *buffer)
{
  return self->guarded ? fl_guard_size (buffer) : 0;
}

static gboolean
allocate (FlExecutor *self, const FlCase *work, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    fl_worker_allocate (self->worker, self->first_buffer + i, buffer->name,
                        fl_buffer_size (buffer) + 2 * guard_of (self, buffer));
  }
  return fl_worker_finish (self->worker, error);
}

FlExecutor *
fl_executor_new (const FlDeviceInfo *device, const FlCase *work, FlExecutorMode mode,
                 const FlWaitOptions *wait, GError **error)
{
  g_autoptr (FlExecutor) self = g_new0 (FlExecutor, 1);

  self->mode = mode;
  /* A simulator checks every access itself. */
  self->guarded = mode != FL_EXECUTOR_BARE && device->type != FL_DEVICE_SIMULATOR;
  if (!fl_case_check_needs (work, device, error) ||
      (self->worker = fl_worker_open (device, wait, error)) == NULL ||
      !fl_inspect_build (self->worker, device, work, error) ||
      (self->signatures = fl_inspect_kernels (self->worker, work, FALSE, error)) == NULL ||
      !fl_case_check_launches (work, self->signatures, device, error) ||
      !allocate (self, work, error))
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
  g_clear_pointer (&self->worker, fl_worker_free);
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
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

static gboolean
write_buffers (FlExecutor *self, const FlCase *work, gboolean reference_poison, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    gsize guard = guard_of (self, buffer);

    if (guard > 0 || (buffer->contents == NULL && self->mode != FL_EXECUTOR_BARE))
      fl_worker_fill_with (self->worker, self->first_buffer + i,
                           fl_buffer_size (buffer) + 2 * guard, buffer->element,
                           reference_poison ? REFERENCE_POISON
                                            : fl_element_poison (buffer->element));
    if (buffer->contents != NULL &&
        !fl_worker_write (self->worker, self->first_buffer + i, guard, buffer->contents, error))
      return FALSE;
  }
  return TRUE;
}

static void
launch (FlExecutor *self, const FlCase *work, const FlLaunch *original)
{
  g_autoptr (FlLaunch) placed = fl_launch_copy (original);

  for (guint i = 0; i < placed->arguments->len; i++) {
    FlArgument *argument = fl_launch_argument (placed, i);
    const FlBuffer *buffer =
        fl_argument_is_buffer (argument) ? fl_case_buffer (work, argument->buffer) : NULL;

    if (buffer == NULL)
      continue;
    if (argument->part_bytes == 0 && argument->part_offset + guard_of (self, buffer) > 0)
      argument->part_bytes = fl_buffer_size (buffer) - argument->part_offset;
    argument->part_offset += guard_of (self, buffer);
    argument->buffer += self->first_buffer;
  }
  fl_worker_launch (self->worker, placed);
}

static gboolean
read_buffers (FlExecutor *self, const FlCase *work, FlReadback *readback, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    gsize size_bytes = fl_buffer_size (fl_case_buffer (work, i)),
          guard = guard_of (self, fl_case_buffer (work, i));

    if ((readback->values[i] = fl_worker_read (self->worker, self->first_buffer + i, guard,
                                               size_bytes, error)) == NULL)
      return FALSE;
    for (guint side = 0; side < 2 && guard > 0 && self->mode == FL_EXECUTOR_SUSPECT; side++)
      if ((readback->guards[i][side] =
               fl_worker_read (self->worker, self->first_buffer + i, side * (guard + size_bytes),
                               guard, error)) == NULL)
        return FALSE;
  }
  return TRUE;
}

static FlReadback *
run_once (FlExecutor *self, const FlCase *work, gboolean reference_poison, GError **error)
{
  g_autoptr (FlReadback) readback = g_new0 (FlReadback, 1);
  gint64 start_us = g_get_monotonic_time ();
  g_autoptr (GError) cause = NULL;

  if (!write_buffers (self, work, reference_poison, error))
    return NULL;
  for (guint i = 0; i < work->launches->len; i++)
    if (self->mode == FL_EXECUTOR_SUSPECT || !fl_case_launch (work, i)->planted)
      launch (self, work, fl_case_launch (work, i));
  if (!read_buffers (self, work, readback, error))
    return NULL;
  if (!fl_worker_finish (self->worker, &cause)) {
    if ((!g_error_matches (cause, FL_ERROR, FL_ERROR_DRIVER) &&
         !g_error_matches (cause, FL_ERROR, FL_ERROR_MEMORY)) ||
        fl_case_check_kernel_limits (work, self->signatures, error))
      g_propagate_error (error, g_steal_pointer (&cause));
    return NULL;
  }
  readback->printed = fl_worker_take_output (self->worker);
  readback->seconds = (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  return g_steal_pointer (&readback);
}

/* Four bytes of poison are no accident. Fewer may be a value, or an element written in part. */
static gboolean
is_ambiguous (const FlBuffer *buffer, const guint8 *values)
{
  gsize size = fl_element_size (buffer->element);

  for (gsize at = 0; at < fl_buffer_size (buffer); at += size)
    if (values[at + size - 1] == REFERENCE_BYTE &&
        (size < 4 || memcmp (values + at, &(guint64){ REFERENCE_POISON }, size) != 0))
      return TRUE;
  return FALSE;
}

/* @again is from a run with the suspect's poison, or NULL. Returns the number of unwritten cells.
 */
static guint64
exchange_poison (const FlBuffer *buffer, guint8 *values, const guint8 *again)
{
  gsize size = fl_element_size (buffer->element), cell_size = fl_buffer_cell_size (buffer);
  guint64 poison = fl_element_poison (buffer->element), count = 0;

  for (gsize cell = 0; cell < fl_buffer_size (buffer); cell += cell_size) {
    gsize exchanged = 0;

    for (gsize at = cell; at < cell + cell_size; at += size) {
      if (again == NULL && memcmp (values + at, &(guint64){ REFERENCE_POISON }, size) != 0)
        continue;
      for (gsize byte = 0; byte < size; byte++)
        if (values[at + byte] == REFERENCE_BYTE &&
            (again == NULL || again[at + byte] == (guint8) (poison >> 8 * byte))) {
          values[at + byte] = poison >> 8 * byte;
          exchanged++;
        }
    }
    count += exchanged == cell_size;
  }
  return count;
}

FlReadback *
fl_executor_run_with_other_poison (FlExecutor *self, const FlCase *work, GError **error)
{
  g_autoptr (FlReadback) readback = run_once (self, work, TRUE, error);
  g_autoptr (FlReadback) again = NULL;

  for (guint i = 0; readback != NULL && i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    if (buffer->contents != NULL || buffer->use != FL_USE_OUTPUT)
      continue;
    if (again == NULL && is_ambiguous (buffer, fl_block_data (readback->values[i])) &&
        (again = run_once (self, work, FALSE, error)) == NULL)
      return NULL;
    readback->unwritten[i] =
        exchange_poison (buffer, fl_block_data (readback->values[i]),
                         again != NULL ? fl_block_data (again->values[i]) : NULL);
  }
  return g_steal_pointer (&readback);
}

FlReadback *
fl_executor_run (FlExecutor *self, const FlCase *work, GError **error)
{
  return self->mode == FL_EXECUTOR_REFERENCE ? fl_executor_run_with_other_poison (self, work, error)
                                             : run_once (self, work, FALSE, error);
}
