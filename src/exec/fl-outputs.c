#include "fl-outputs.h"

#include "fl-image-variants.h"

#include <math.h>

/* Two drivers' linear filters are taken to agree within this share of an output's largest value. */
#define FILTERED_SHARE (1.0 / 32)

static void
copy_unused_bits (const FlBuffer *buffer, const guint8 *mask, const guint8 *from, guint8 *to)
{
  gsize size_bytes = fl_buffer_size (buffer), cell_size = fl_buffer_cell_size (buffer);

  for (gsize cell = 0; cell < size_bytes; cell += cell_size)
    for (gsize i = 0; i < cell_size; i++)
      to[cell + i] = (to[cell + i] & mask[i]) | (from[cell + i] & ~mask[i]);
}

static void
copy_row_ends (const FlBuffer *buffer, const guint8 *from, guint8 *to)
{
  gsize row_bytes = buffer->width * fl_buffer_cell_size (buffer);
  gsize unused_bytes = buffer->image.unused_columns * fl_buffer_cell_size (buffer);

  for (gsize end = row_bytes; end <= fl_buffer_size (buffer); end += row_bytes)
    memcpy (to + end - unused_bytes, from + end - unused_bytes, unused_bytes);
}

/* What padding holds is undefined, within a cell or after a row of an image. So whatever the device
 * left there is what is expected. */
static GBytes *
take_over_padding (const FlBuffer *buffer, GBytes *expected, GBytes *actual)
{
  g_autofree guint8 *mask = fl_buffer_dup_cell_mask (buffer);
  guint8 *merged;

  if (mask == NULL && buffer->image.unused_columns == 0)
    return g_bytes_ref (expected);
  merged = g_memdup2 (fl_block_data (expected), fl_buffer_size (buffer));
  if (mask != NULL)
    copy_unused_bits (buffer, mask, fl_block_data (actual), merged);
  if (buffer->image.unused_columns > 0)
    copy_row_ends (buffer, fl_block_data (actual), merged);
  return g_bytes_new_take (merged, fl_buffer_size (buffer));
}

FlDiff
fl_output_diff (const FlBuffer *buffer, GBytes *actual, const FlResults *results, FlPool *pool)
{
  FlDiff diff = { .buffer = buffer,
                  .actual = g_bytes_ref (actual),
                  .expected = take_over_padding (buffer, results->expected, actual) };

  if (results->permitted[0] != NULL) {
    gboolean are_alternatives = buffer->allowance == FL_ALLOWANCE_ALTERNATIVES;

    diff.allowance = are_alternatives ? FL_ALLOWANCE_ALTERNATIVES : FL_ALLOWANCE_BOUNDS;
    diff.permitted[0] = g_bytes_ref (results->permitted[0]);
    diff.permitted[1] = g_bytes_ref (results->permitted[1]);
  } else if (buffer->use == FL_USE_OUTPUT && buffer->allowance == FL_ALLOWANCE_TOLERANCE) {
    diff.allowance = FL_ALLOWANCE_TOLERANCE;
  }
  fl_diff_compute (&diff, pool);
  return diff;
}

static double
load_number (const FlDiff *diff, GBytes *values, gsize index)
{
  return fl_element_to_double (fl_buffer_get_value_element (diff->buffer, index),
                               fl_diff_load (diff, values, index));
}

static gboolean
might_be_filtering (const FlDiff *diff)
{
  gsize count = fl_buffer_count_values (diff->buffer);
  double largest = 0, furthest = 0;

  for (gsize i = 0; i < count; i++) {
    double expected = load_number (diff, diff->expected, i);
    double gap = fabs (load_number (diff, diff->actual, i) - expected);

    if (isfinite (expected))
      largest = MAX (largest, fabs (expected));
    if (fl_diff_grade_element (diff, i) == FL_GRADE_WRONG)
      furthest = isnan (gap) ? INFINITY : MAX (furthest, gap);
  }
  return furthest <= FILTERED_SHARE * largest;
}

static FlAgreement
grade_agreement (const FlCase *work, const FlDiff *diff)
{
  gboolean filters;

  if (diff->cells_wrong == 0)
    return diff->cells_rounding > 0 ? FL_AGREE_WITHIN_ALLOWANCE : FL_AGREE_EXACTLY;
  if (fl_diff_count_slight (diff) == diff->cells_wrong)
    return FL_AGREE_ROUGHLY;
  filters = (fl_case_find_image_freedoms (work) & FL_IMAGE_FREEDOM_FILTERING) != 0;
  return filters && might_be_filtering (diff) ? FL_AGREE_ROUGHLY : FL_DISAGREE;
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
    found = grade_agreement (work, &diff);
    worst = MAX (worst, found);
  }
  return worst;
}

static gboolean
was_left_unwritten (const FlDiff *diff, gsize cell)
{
  gsize index =
      cell * fl_buffer_count_components (diff->buffer) + fl_diff_worst_channel (diff, cell);

  return diff->buffer->contents == NULL && fl_diff_load (diff, diff->actual, index) ==
                                               fl_buffer_get_value_poison (diff->buffer, index);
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
      if (!was_left_unwritten (&diff, cell))
        return FALSE;
  }
  return TRUE;
}

gboolean
fl_outputs_are_wrong (const FlTest *test, GBytes *const *actual)
{
  g_autoptr (FlPool) pool = fl_pool_new ();

  for (guint i = 0; i < test->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (test->work, i);
    g_auto (FlDiff) diff = { 0 };

    if (buffer->use != FL_USE_OUTPUT || actual[i] == NULL)
      continue;
    diff = fl_output_diff (buffer, actual[i], &test->results[i], pool);
    if (diff.cells_wrong > 0)
      return TRUE;
  }
  return FALSE;
}

/* From 0 to 1. */
static double
measure_gap (const FlBuffer *buffer, GBytes *one, GBytes *other, gsize index)
{
  FlElement element = fl_buffer_get_value_element (buffer, index);
  double first =
      fl_element_to_double (element, fl_buffer_load_value (buffer, fl_block_data (one), index));
  double second =
      fl_element_to_double (element, fl_buffer_load_value (buffer, fl_block_data (other), index));

  if (first == second || (isnan (first) && isnan (second)))
    return 0;
  return isfinite (first - second) ? fabs (first - second) / (fabs (first) + fabs (second)) : 1;
}

double
fl_outputs_measure_distance (const FlCase *work, GBytes *const *one, GBytes *const *other)
{
  double distance = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    if (buffer->use != FL_USE_OUTPUT || g_bytes_equal (one[i], other[i]))
      continue;
    for (gsize index = 0, count = fl_buffer_count_values (buffer); index < count; index++)
      distance += measure_gap (buffer, one[i], other[i], index);
  }
  return distance;
}

static gboolean
is_supported (const FlDiff *diff, GBytes *const *others, gsize index)
{
  double own_gap = measure_gap (diff->buffer, diff->actual, diff->expected, index);

  for (; *others != NULL; others++)
    if (measure_gap (diff->buffer, diff->actual, *others, index) < own_gap / 2)
      return TRUE;
  return FALSE;
}

gboolean
fl_diff_has_unsupported_value (const FlDiff *diff, GBytes *const *others)
{
  guint components = fl_buffer_count_components (diff->buffer);

  FL_DIFF_FOREACH (cell, diff, FL_GRADE_WRONG)
    for (gsize index = cell * components; index < (cell + 1) * components; index++)
      if (fl_diff_grade_element (diff, index) == FL_GRADE_WRONG &&
          !is_supported (diff, others, index))
        return TRUE;
  return FALSE;
}
