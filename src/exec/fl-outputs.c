#include "fl-outputs.h"

/* What a vector of three holds in its fourth place is undefined. */
static GBytes *
take_over_padding (const FlBuffer *buffer, GBytes *expected, GBytes *actual)
{
  void *values;

  if (!buffer->padded)
    return g_bytes_ref (expected);
  values = g_memdup2 (fl_block_data (expected), fl_buffer_size (buffer));
  for (gsize i = 3; i < fl_buffer_elements (buffer); i += 4)
    fl_element_store (buffer->element, values, i,
                      fl_element_load (buffer->element, fl_block_data (actual), i));
  return g_bytes_new_take (values, fl_buffer_size (buffer));
}

FlDiff
fl_output_diff (const FlBuffer *buffer, GBytes *actual, const FlResults *results, FlPool *pool)
{
  FlDiff diff = { .buffer = buffer,
                  .actual = g_bytes_ref (actual),
                  .expected = take_over_padding (buffer, results->expected, actual) };
  gboolean has_allowance =
      buffer->allowance == FL_ALLOWANCE_TOLERANCE || results->permitted[0] != NULL;

  if (buffer->use == FL_USE_OUTPUT && has_allowance) {
    diff.allowance = buffer->allowance;
    diff.permitted[0] = fl_bytes_ref (results->permitted[0]);
    diff.permitted[1] = fl_bytes_ref (results->permitted[1]);
  }
  fl_diff_compute (&diff, pool);
  return diff;
}

FlAgreement
fl_outputs_compare (const FlCase *work, GBytes *const *actual, GBytes *const *expected)
{
  g_autoptr (FlPool) pool = fl_pool_new ();
  FlAgreement worst = FL_AGREE_EXACTLY;

  for (guint i = 0; i < work->buffers->len; i++) {
    g_auto (FlDiff) diff = { 0 };
    FlAgreement found;

    if (fl_case_buffer (work, i)->use != FL_USE_OUTPUT || actual[i] == NULL || expected[i] == NULL)
      continue;
    diff = fl_output_diff (fl_case_buffer (work, i), actual[i],
                           &(FlResults){ .expected = expected[i] }, pool);
    found = diff.cells_wrong == 0                              ? diff.cells_rounding > 0
            : fl_diff_count_slight (&diff) == diff.cells_wrong ? FL_AGREE_ROUGHLY
                                                               : FL_DISAGREE;
    worst = MAX (worst, found);
  }
  return worst;
}

gboolean
fl_outputs_match_recording (const FlTest *test, GBytes *const *actual)
{
  const FlCase *work = test->work;
  g_autoptr (FlPool) pool = fl_pool_new ();

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    GBytes *recorded = test->results[i].recorded;
    g_auto (FlDiff) diff = { 0 };

    if (buffer->use != FL_USE_OUTPUT || recorded == NULL)
      continue;
    diff = fl_output_diff (buffer, actual[i], &(FlResults){ .expected = recorded }, pool);
    FL_DIFF_FOREACH (cell, &diff, FL_GRADE_WRONG)
      if (buffer->contents != NULL ||
          fl_diff_load (&diff, diff.actual,
                        cell * buffer->channels + fl_diff_worst_channel (&diff, cell)) !=
              fl_element_poison (buffer->element))
        return FALSE;
  }
  return TRUE;
}
