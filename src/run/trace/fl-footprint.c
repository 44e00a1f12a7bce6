#include "fl-footprint.h"

#include "fl-component.h"
#include "fl-cpu-references.h"
#include "fl-dialect.h"

/* One run, and what the buffer held before it. */
typedef struct {
  GBytes *before;
  FlReadback *readback;
} Run;

static void
run_clear (Run *self)
{
  g_clear_pointer (&self->before, g_bytes_unref);
  g_clear_pointer (&self->readback, fl_readback_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

void
fl_footprint_clear (FlFootprint *self)
{
  g_clear_pointer (&self->written, g_free);
}

/* Zeros and ones are harmless as indices and counts, and no formula turns them into NaN alike. */
static GBytes *
substitute (const FlBuffer *buffer, const guint8 *mask, double value)
{
  gsize size_bytes = fl_buffer_size (buffer), cell_size = fl_buffer_cell_size (buffer);
  guint8 *bytes = g_memdup2 (fl_block_data (buffer->contents), size_bytes);
  g_autofree guint8 *cell = g_malloc0 (cell_size);

  for (guint i = 0; i < fl_buffer_count_components (buffer); i++) {
    FlComponent component = fl_buffer_get_component (buffer, i);

    fl_component_store (&component, cell, fl_element_from_double (component.element, value));
  }
  for (gsize start = 0; start < size_bytes; start += cell_size)
    for (gsize i = 0; i < cell_size; i++)
      if (mask == NULL || mask[start + i])
        bytes[start + i] = cell[i];
  return g_bytes_new_take (bytes, size_bytes);
}

static gboolean
run_with (FlExecutor *executor, const FlCase *work, guint buffer, GBytes *taken, Run *run)
{
  g_autoptr (FlCase) varied = fl_case_copy (work);

  run->before = taken;
  fl_buffer_set_contents (fl_case_buffer (varied, buffer), taken);
  run->readback = fl_executor_run (executor, varied, NULL);
  return run->readback != NULL;
}

static gboolean
differ_in (GBytes *one, GBytes *other, gsize offset, gsize size_bytes)
{
  return memcmp ((guint8 *) fl_block_data (one) + offset, (guint8 *) fl_block_data (other) + offset,
                 size_bytes) != 0;
}

static gboolean
is_changed (const Run *run, guint buffer, gsize offset, gsize size_bytes)
{
  return differ_in (run->before, run->readback->values[buffer], offset, size_bytes);
}

static gboolean
differ_elsewhere (const FlCase *work, guint buffer, const Run *one, const Run *other)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (i != buffer && !g_bytes_equal (one->readback->values[i], other->readback->values[i]))
      return TRUE;
  return FALSE;
}

/* @runs are with the recorded contents, with zeros and with ones. */
static void
compare_runs (const FlCase *work, guint buffer, const guint8 *mask, const Run runs[3],
              FlFootprint *self)
{
  const FlBuffer *memory = fl_case_buffer (work, buffer);
  gsize step = fl_element_size (memory->element);

  self->written = g_malloc0 (fl_buffer_size (memory));
  self->reads = differ_elsewhere (work, buffer, &runs[1], &runs[2]);
  for (gsize at = 0; at < fl_buffer_size (memory); at += step) {
    gboolean is_written =
        is_changed (&runs[1], buffer, at, step) || is_changed (&runs[2], buffer, at, step);

    self->reads |= is_written && differ_in (runs[1].readback->values[buffer],
                                            runs[2].readback->values[buffer], at, step);
    if ((mask == NULL || mask[at]) && (is_written || is_changed (&runs[0], buffer, at, step))) {
      memset (self->written + at, TRUE, step);
      self->n_written += step;
    }
  }
}

static gboolean
measure_with (FlExecutor *executor, const FlCase *work, guint buffer, const guint8 *mask,
              Run *recorded, FlFootprint *self)
{
  const FlBuffer *memory = fl_case_buffer (work, buffer);
  g_auto (Run) zeros = { 0 };
  g_auto (Run) ones = { 0 };
  g_auto (Run) again = { 0 };

  if (!run_with (executor, work, buffer, substitute (memory, mask, 0), &zeros) ||
      !run_with (executor, work, buffer, substitute (memory, mask, 1), &ones))
    return FALSE;
  compare_runs (work, buffer, mask, (Run[]){ *recorded, zeros, ones }, self);
  if (!self->reads)
    return TRUE;
  /* Results that change by themselves show no dependence. */
  return run_with (executor, work, buffer, g_bytes_ref (zeros.before), &again) &&
         !differ_elsewhere (work, G_MAXUINT, &zeros, &again);
}

gboolean
fl_footprint_measure (FlTraceCases *cases, const FlTraceLaunch *launch, const FlCase *work,
                      guint buffer, const guint8 *mask, FlFootprint *footprint)
{
  const FlDeviceList *devices = fl_trace_cases_get_devices (cases);
  const FlWaitOptions *wait = fl_trace_cases_get_wait (cases);
  g_autoptr (GPtrArray) candidates = NULL;
  g_autoptr (FlDialect) dialect = NULL;
  g_autoptr (FlCase) cpu_work = NULL;

  /* A launch that did not end for the program is not likely to end here. */
  if (devices == NULL || work->refusal != NULL || launch->outputs_id == 0)
    return FALSE;
  dialect = fl_dialect_new (work, fl_trace_cases_get_device (cases, launch), wait);
  cpu_work = fl_dialect_apply (dialect, work);
  candidates = fl_device_list_rank (devices, FL_DEVICE_CPU);
  if (devices->simulator != NULL && fl_case_suits_simulator (work))
    g_ptr_array_add (candidates, devices->simulator);

  for (guint i = 0; i < candidates->len; i++) {
    const FlDeviceInfo *device = g_ptr_array_index (candidates, i);
    g_autoptr (FlExecutor) executor =
        fl_executor_new (device, cpu_work, FL_EXECUTOR_REFERENCE, wait, NULL);
    g_auto (Run) recorded = { 0 };

    if (executor != NULL &&
        run_with (executor, cpu_work, buffer, g_bytes_ref (fl_case_buffer (work, buffer)->contents),
                  &recorded))
      return measure_with (executor, cpu_work, buffer, mask, &recorded, footprint);
    g_debug ("%s cannot tell what launch %u does with its memory", device->name, launch->index);
  }
  return FALSE;
}
