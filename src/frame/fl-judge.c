#include "fl-judge.h"

#include "fl-own-kernel.h"

/* Someone who has set a tolerance has said what is slight. */
static guint64
count_slight (const FlDiff *diff)
{
  const FlTolerance *tolerance = &diff->buffer->tolerance;
  gboolean is_exact = diff->allowance == FL_ALLOWANCE_NONE ||
                      (diff->allowance == FL_ALLOWANCE_TOLERANCE && tolerance->ulp == 0 &&
                       tolerance->absolute == 0 && tolerance->relative == 0);

  return is_exact ? fl_diff_count_slight (diff) : 0;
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
  for (guint i = 0; i < 2 * work->buffers->len && readback->guards[i / 2][i % 2] != NULL; i++) {
    const FlBuffer *guard = fl_own_simulation_get_guard (frame->simulation, i / 2, i % 2 == 1);
    FlCheck check = { fl_output_diff (guard, readback->guards[i / 2][i % 2],
                                      &(FlResults){ .expected = guard->contents }, pool),
                      i / 2, .is_input = TRUE,
                      .guard = i % 2 == 1 ? FL_GUARD_AFTER : FL_GUARD_BEFORE };

    fl_frame_add_check (frame, &check);
  }
  frame->cells_checked = output_cells;
}
