#include "fl-rig.h"

#include "fl-error.h"
#include "fl-inspect.h"
#include "fl-launch-check.h"
#include "fl-own-kernel.h"

/* A finite number of any type, unlike the suspect's poison. */
#define WITNESS_BYTE 0x5c
#define WITNESS_POISON 0x5c5c5c5c5c5c5c5cu

struct _FlRig {
  FlWorker *worker;
  GPtrArray *signatures;
  FlRigMode mode;
  gboolean guarded;
  guint first_buffer; /* The worker's number for it. */
};

void
fl_yield_free (FlYield *self)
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
guard_of (const FlRig *self, const FlBuffer *buffer)
{
  return self->guarded ? fl_guard_size (buffer) : 0;
}

static gboolean
allocate (FlRig *self, const FlCase *work, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    fl_worker_allocate (self->worker, self->first_buffer + i, buffer->name,
                        fl_buffer_size (buffer) + 2 * guard_of (self, buffer));
  }
  return fl_worker_finish (self->worker, error);
}

FlRig *
fl_rig_new (const FlDeviceInfo *device, const FlCase *work, FlRigMode mode,
            const FlPatience *patience, GError **error)
{
  g_autoptr (FlRig) self = g_new0 (FlRig, 1);

  self->mode = mode;
  /* A simulator checks every access itself. */
  self->guarded = mode != FL_RIG_BARE && device->type != FL_DEVICE_SIMULATOR;
  if (!fl_case_check_needs (work, device, error) ||
      (self->worker = fl_worker_open (device, patience, error)) == NULL ||
      !fl_inspect_build (self->worker, device, work, error) ||
      (self->signatures = fl_inspect_kernels (self->worker, work, FALSE, error)) == NULL ||
      !fl_case_check_launches (work, self->signatures, device, error) ||
      !allocate (self, work, error))
    return NULL;
  g_free (fl_worker_take_output (self->worker));
  return g_steal_pointer (&self);
}

gboolean
fl_rig_move (FlRig *self, const FlCase *work, GError **error)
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
fl_rig_free (FlRig *self)
{
  g_clear_pointer (&self->worker, fl_worker_free);
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  g_free (self);
}

FlWorker *
fl_rig_get_worker (FlRig *self)
{
  return self->worker;
}

GPtrArray *
fl_rig_get_signatures (FlRig *self)
{
  return self->signatures;
}

static gboolean
write_buffers (FlRig *self, const FlCase *work, gboolean witness_poison, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    gsize guard = guard_of (self, buffer);

    if (guard > 0 || (buffer->contents == NULL && self->mode != FL_RIG_BARE))
      fl_worker_fill_with (self->worker, self->first_buffer + i,
                           fl_buffer_size (buffer) + 2 * guard, buffer->element,
                           witness_poison ? WITNESS_POISON : fl_element_poison (buffer->element));
    if (buffer->contents != NULL &&
        !fl_worker_write (self->worker, self->first_buffer + i, guard, buffer->contents, error))
      return FALSE;
  }
  return TRUE;
}

static void
launch (FlRig *self, const FlCase *work, const FlLaunch *original)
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
read_buffers (FlRig *self, const FlCase *work, FlYield *yield, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    gsize size_bytes = fl_buffer_size (fl_case_buffer (work, i)),
          guard = guard_of (self, fl_case_buffer (work, i));

    if ((yield->values[i] = fl_worker_read (self->worker, self->first_buffer + i, guard, size_bytes,
                                            error)) == NULL)
      return FALSE;
    for (guint side = 0; side < 2 && guard > 0 && self->mode == FL_RIG_SUSPECT; side++)
      if ((yield->guards[i][side] = fl_worker_read (self->worker, self->first_buffer + i,
                                                    side * (guard + size_bytes), guard, error)) ==
          NULL)
        return FALSE;
  }
  return TRUE;
}

static FlYield *
run_once (FlRig *self, const FlCase *work, gboolean witness_poison, GError **error)
{
  g_autoptr (FlYield) yield = g_new0 (FlYield, 1);
  gint64 start_us = g_get_monotonic_time ();
  g_autoptr (GError) cause = NULL;

  if (!write_buffers (self, work, witness_poison, error))
    return NULL;
  for (guint i = 0; i < work->launches->len; i++)
    if (self->mode == FL_RIG_SUSPECT || !fl_case_launch (work, i)->planted)
      launch (self, work, fl_case_launch (work, i));
  if (!read_buffers (self, work, yield, error))
    return NULL;
  if (!fl_worker_finish (self->worker, &cause)) {
    if ((!g_error_matches (cause, FL_ERROR, FL_ERROR_DRIVER) &&
         !g_error_matches (cause, FL_ERROR, FL_ERROR_MEMORY)) ||
        fl_case_check_kernel_limits (work, self->signatures, error))
      g_propagate_error (error, g_steal_pointer (&cause));
    return NULL;
  }
  yield->printed = fl_worker_take_output (self->worker);
  yield->seconds = (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  return g_steal_pointer (&yield);
}

/* Four bytes of poison are no accident. Fewer may be a value, or an element written in part. */
static gboolean
is_ambiguous (const FlBuffer *buffer, const guint8 *values)
{
  gsize size = fl_element_size (buffer->element);

  for (gsize at = 0; at < fl_buffer_size (buffer); at += size)
    if (values[at + size - 1] == WITNESS_BYTE &&
        (size < 4 || memcmp (values + at, &(guint64){ WITNESS_POISON }, size) != 0))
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
      if (again == NULL && memcmp (values + at, &(guint64){ WITNESS_POISON }, size) != 0)
        continue;
      for (gsize byte = 0; byte < size; byte++)
        if (values[at + byte] == WITNESS_BYTE &&
            (again == NULL || again[at + byte] == (guint8) (poison >> 8 * byte))) {
          values[at + byte] = poison >> 8 * byte;
          exchanged++;
        }
    }
    count += exchanged == cell_size;
  }
  return count;
}

FlYield *
fl_rig_run_with_other_poison (FlRig *self, const FlCase *work, GError **error)
{
  g_autoptr (FlYield) yield = run_once (self, work, TRUE, error);
  g_autoptr (FlYield) again = NULL;

  for (guint i = 0; yield != NULL && i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    if (buffer->contents != NULL || buffer->use != FL_USE_OUTPUT)
      continue;
    if (again == NULL && is_ambiguous (buffer, fl_block_data (yield->values[i])) &&
        (again = run_once (self, work, FALSE, error)) == NULL)
      return NULL;
    yield->unwritten[i] = exchange_poison (buffer, fl_block_data (yield->values[i]),
                                           again != NULL ? fl_block_data (again->values[i]) : NULL);
  }
  return g_steal_pointer (&yield);
}

FlYield *
fl_rig_run (FlRig *self, const FlCase *work, GError **error)
{
  return self->mode == FL_RIG_WITNESS ? fl_rig_run_with_other_poison (self, work, error)
                                      : run_once (self, work, FALSE, error);
}
