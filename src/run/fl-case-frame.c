#include "fl-case-frame.h"

#include "fl-outputs.h"

#include <glib/gi18n.h>

const FlDetailsType fl_launched_test_type = {
  .copy = (GBoxedCopyFunc) fl_test_ref,
  .free = (GDestroyNotify) fl_test_unref,
};

static const FlBuffer *
find_first_output (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT)
      return fl_case_buffer (work, i);
  return NULL;
}

gboolean
fl_case_check_has_output (const FlCase *work, GError **error)
{
  if (find_first_output (work) != NULL)
    return TRUE;
  return fl_fail_at (error, work->origin, 0,
                     _ ("No buffer is an output, so there is nothing to compare."));
}

FlBuffer *
fl_guard_new (const FlBuffer *buffer, gboolean after)
{
  gsize count = fl_guard_size (buffer) / fl_element_size (buffer->element);
  g_autofree char *name = g_strconcat (after ? "after-" : "before-", buffer->name, NULL);
  FlBuffer *guard = fl_buffer_new (name, buffer->element, 1, count, 1);
  void *poison = fl_buffer_define (guard);

  for (gsize i = 0; i < count; i++)
    fl_element_store (buffer->element, poison, i, fl_element_poison (buffer->element));
  return guard;
}

FlSimulation *
fl_case_simulation_new (const FlWorkload *workload, FlCase *work, GError **error)
{
  const FlBuffer *shown = find_first_output (work);
  FlSimulation *self;
  FlConfig config;
  FlSize grid;

  if (!fl_case_check_has_output (work, error))
    return NULL;
  config = (FlConfig){ .workload = workload, .width = shown->width, .height = shown->height };
  self = fl_simulation_new_for_case (&config, work);
  self->settings = fl_case_get_name (work);
  grid = fl_simulation_get_grid (self, shown);
  self->picture_width = grid.width;
  self->picture_height = grid.height;

  self->guards = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_buffer_free);
  for (guint i = 0; i < work->buffers->len; i++) {
    g_ptr_array_add (self->guards, fl_guard_new (fl_case_buffer (work, i), FALSE));
    g_ptr_array_add (self->guards, fl_guard_new (fl_case_buffer (work, i), TRUE));
  }
  return self;
}

/* Someone who has set a tolerance has said what is slight. */
static guint64
count_slight (const FlDiff *diff)
{
  return fl_buffer_is_compared_exactly (diff->buffer) ? fl_diff_count_slight (diff) : 0;
}

guint64
fl_frame_count_slight (const FlFrame *frame)
{
  guint64 count = 0;

  for (guint i = 0; i < frame->checks->len; i++)
    if (!fl_frame_check (frame, i)->is_input)
      count += count_slight (&fl_frame_check (frame, i)->diff);
  return count;
}

static void
check_guard (FlFrame *frame, const FlReadback *readback, guint buffer, FlGuardSide side,
             FlPool *pool)
{
  gboolean is_after = side == FL_GUARD_AFTER;
  GBytes *actual = readback->guards[buffer][is_after];
  FlCheck check = { .buffer = buffer, .is_input = TRUE, .guard = side };
  const FlBuffer *guard;

  /* Images have no guards, and neither has a run on a simulator. */
  if (actual == NULL)
    return;
  guard = fl_simulation_get_guard (frame->simulation, buffer, is_after);
  check.diff = fl_output_diff (guard, actual, &(FlResults){ .expected = guard->contents }, pool);
  fl_frame_add_check (frame, &check);
}

void
fl_frame_compare (FlFrame *frame, const FlTest *test, const FlReadback *readback, FlPool *pool)
{
  FlCase *work = test->work;
  guint64 output_cells = 0;

  frame->work = fl_case_ref (work);
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    gboolean is_output = buffer->use == FL_USE_OUTPUT;
    FlCheck check = { .buffer = i,
                      .shown = is_output && output_cells == 0,
                      .is_input = !is_output,
                      .owners = buffer->owners };

    if (!is_output && (buffer->use == FL_USE_SCRATCH || buffer->contents == NULL))
      continue;
    check.diff = fl_output_diff (
        buffer, readback->values[i],
        is_output ? &test->results[i] : &(FlResults){ .expected = buffer->contents }, pool);
    output_cells += is_output ? fl_buffer_cells (buffer) : 0;
    fl_frame_add_check (frame, &check);
  }
  for (guint i = 0; i < work->buffers->len; i++) {
    check_guard (frame, readback, i, FL_GUARD_BEFORE, pool);
    check_guard (frame, readback, i, FL_GUARD_AFTER, pool);
  }
  frame->cells_checked = output_cells;
  frame->cells_slight = fl_frame_count_slight (frame);
}

void
fl_frame_list_outputs (const FlFrame *frame, gboolean from_device, GBytes *values[FL_MAX_BUFFERS])
{
  memset (values, 0, FL_MAX_BUFFERS * sizeof (gpointer));
  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (!check->is_input)
      values[check->buffer] = from_device ? check->diff.actual : check->diff.expected;
  }
}
