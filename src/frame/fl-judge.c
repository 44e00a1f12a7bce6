#include "fl-judge.h"

#include "fl-own-kernel.h"

/* Someone who has set a tolerance has said what is slight. */
static guint64
count_slight (const FlDiff *diff)
{
  const FlBuffer *buffer = diff->buffer;
  const FlTolerance *tolerance = &buffer->tolerance;
  gboolean has_tolerance = tolerance->ulp > 0 || tolerance->absolute > 0 || tolerance->relative > 0;
  gboolean is_exact = buffer->allowance == FL_ALLOWANCE_NONE ||
                      (buffer->allowance == FL_ALLOWANCE_TOLERANCE && !has_tolerance);

  return is_exact ? fl_diff_count_slight (diff) : 0;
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
  guard = fl_own_simulation_get_guard (frame->simulation, buffer, is_after);
  check.diff = fl_output_diff (guard, actual, &(FlResults){ .expected = guard->contents }, pool);
  fl_frame_add_check (frame, &check);
}

void
fl_frame_judge (FlFrame *frame, const FlTest *test, const FlReadback *readback, FlPool *pool)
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
    frame->cells_slight += is_output ? count_slight (&check.diff) : 0;
    output_cells += is_output ? fl_buffer_cells (buffer) : 0;
    fl_frame_add_check (frame, &check);
  }
  for (guint i = 0; i < work->buffers->len; i++) {
    check_guard (frame, readback, i, FL_GUARD_BEFORE, pool);
    check_guard (frame, readback, i, FL_GUARD_AFTER, pool);
  }
  frame->cells_checked = output_cells;
}
