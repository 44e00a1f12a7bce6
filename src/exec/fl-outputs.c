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
fl_output_diff (const FlBuffer *buffer, GBytes *actual, GBytes *expected, FlPool *pool)
{
  FlDiff diff = { buffer, g_bytes_ref (actual), take_over_padding (buffer, expected, actual) };

  if (buffer->use == FL_USE_OUTPUT &&
      (buffer->allowance == FL_ALLOWANCE_TOLERANCE || expected == buffer->expected)) {
    diff.allowance = buffer->allowance;
    diff.permitted[0] = fl_bytes_ref (buffer->permitted[0]);
    diff.permitted[1] = fl_bytes_ref (buffer->permitted[1]);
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
    diff = fl_output_diff (fl_case_buffer (work, i), actual[i], expected[i], pool);
    found = diff.cells_wrong == 0                              ? diff.cells_rounding > 0
            : fl_diff_count_slight (&diff) == diff.cells_wrong ? FL_AGREE_ROUGHLY
                                                               : FL_DISAGREE;
    worst = MAX (worst, found);
  }
  return worst;
}

gboolean
fl_outputs_match_recording (const FlCase *work, GBytes *const *actual)
{
  g_autoptr (FlPool) pool = fl_pool_new ();

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    g_auto (FlDiff) diff = { 0 };

    if (buffer->use != FL_USE_OUTPUT || buffer->recorded == NULL)
      continue;
    diff = fl_output_diff (buffer, actual[i], buffer->recorded, pool);
    FL_DIFF_FOREACH (cell, &diff, FL_GRADE_WRONG)
      if (buffer->contents != NULL ||
          fl_diff_load (&diff, diff.actual,
                        cell * buffer->channels + fl_diff_worst_channel (&diff, cell)) !=
              fl_element_poison (buffer->element))
        return FALSE;
  }
  return TRUE;
}

void
fl_case_list_plane (const FlCase *work, FlPlane plane, GBytes *values[FL_MAX_BUFFERS])
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    values[i] = i < work->buffers->len ? fl_case_buffer (work, i)->planes[plane] : NULL;
}

FlCase *
fl_case_expecting (const FlCase *work, GBytes *const *values, gboolean all)
{
  FlCase *copy = fl_case_copy (work);

  for (guint i = 0; i < copy->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (copy, i);

    if (buffer->use != FL_USE_OUTPUT || values[i] == NULL || (buffer->expected != NULL && !all))
      continue;
    if (values[i] != buffer->expected && buffer->allowance != FL_ALLOWANCE_TOLERANCE)
      buffer->allowance = FL_ALLOWANCE_NONE;
    fl_buffer_set_plane (buffer, FL_PLANE_EXPECTED, values[i]);
  }
  return copy;
}

gboolean
fl_case_has_plane (const FlCase *work, FlPlane plane)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT &&
        fl_case_buffer (work, i)->planes[plane] == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
is_all_poison (const FlBuffer *buffer, GBytes *values)
{
  for (gsize i = 0; i < fl_buffer_elements (buffer); i++) {
    gboolean is_padding = buffer->padded && i % 4 == 3;
    guint64 bits = fl_element_load (buffer->element, fl_block_data (values), i);

    if (!is_padding && bits != fl_element_poison (buffer->element))
      return FALSE;
  }
  return TRUE;
}

static gboolean
expects_change (const FlBuffer *buffer)
{
  if (buffer->use != FL_USE_OUTPUT || buffer->expected == NULL)
    return FALSE;
  if (buffer->contents == NULL)
    return !is_all_poison (buffer, buffer->expected);
  return !g_bytes_equal (buffer->contents, buffer->expected);
}

gboolean
fl_case_expects_change (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (expects_change (fl_case_buffer (work, i)))
      return TRUE;
  return FALSE;
}
