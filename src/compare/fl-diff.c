#include "fl-diff.h"

#include "fl-bytes.h"
#include "fl-float-diff.h"
#include "fl-parallel.h"

#include <math.h>
#include <stdatomic.h>

#define TASK_BYTES (256 << 10)
#define RUN_CELLS 512

/* Cancellation magnifies a last-bit difference, up to a share of the value itself or of the largest
 * in the buffer. These are generous: a slight difference is still no pass. */
#define SLIGHT_SHARE_OF_VALUE 1e-2
#define SLIGHT_SHARE_OF_LARGEST 1e-3
#define SLIGHT_TASK_CELLS 65536
#define NEARLY_DENORMAL 1e-30

typedef struct {
  FlDiff *diff;
  const guint8 *actual;
  const guint8 *expected;
  gsize cell_size;
  guint8 *grades;
  atomic_uint_fast64_t cells_wrong;
  atomic_uint_fast64_t cells_rounding;
} Job;

gboolean
fl_buffer_is_compared_exactly (const FlBuffer *buffer)
{
  const FlTolerance *tolerance = &buffer->tolerance;
  gboolean has_tolerance = tolerance->ulp > 0 || tolerance->absolute > 0 || tolerance->relative > 0;

  return buffer->allowance == FL_ALLOWANCE_NONE ||
         (buffer->allowance == FL_ALLOWANCE_TOLERANCE && !has_tolerance);
}

static gboolean
holds_floats (const FlBuffer *buffer)
{
  return buffer->element == FL_ELEMENT_FLOAT && fl_buffer_is_plain (buffer);
}

/* FALSE unless the diff is of plain floats, with bounds or no allowance. */
static gboolean
view_as_floats (const FlDiff *self, FlFloatDiff *floats)
{
  gboolean has_bounds = self->allowance == FL_ALLOWANCE_BOUNDS;
  gboolean has_empty_tolerance = self->allowance == FL_ALLOWANCE_TOLERANCE &&
                                 self->buffer->allowance == FL_ALLOWANCE_TOLERANCE &&
                                 fl_buffer_is_compared_exactly (self->buffer);

  *floats = (FlFloatDiff){ .actual = fl_block_data (self->actual),
                           .expected = fl_block_data (self->expected),
                           .admits_other_zero = has_empty_tolerance,
                           .channels = self->buffer->channels };
  for (guint side = 0; side < 2 && has_bounds; side++)
    floats->bounds[side] = fl_block_data (self->permitted[side]);
  return holds_floats (self->buffer) && RUN_CELLS * floats->channels <= FL_FLOAT_RUN &&
         (has_bounds || has_empty_tolerance || self->allowance == FL_ALLOWANCE_NONE);
}

/* A struct has one tolerance, which is meant for its floats and not for its counts and indexes. */
static gboolean
is_within_tolerance (const FlBuffer *buffer, FlElement element, guint64 actual, guint64 expected)
{
  if (buffer->fields != NULL && !fl_element_is_float (element))
    return FALSE;
  return fl_tolerance_admits (&buffer->tolerance, element, actual, expected);
}

static gboolean
is_permitted (const FlDiff *self, gsize index, guint64 actual_bits, guint64 expected_bits)
{
  FlElement element = fl_buffer_get_value_element (self->buffer, index);
  double actual = fl_element_to_double (element, actual_bits);
  guint64 first, second;

  /* OpenCL leaves a NaN's payload open. Poison is a NaN too, but one that no launch computed. */
  if (isnan (actual)) {
    guint64 poison = fl_buffer_get_value_poison (self->buffer, index);

    /* No range holds a NaN, so bounds that permit one are that NaN. */
    if (self->allowance == FL_ALLOWANCE_BOUNDS &&
        actual_bits == fl_diff_load (self, self->permitted[0], index))
      return TRUE;
    return actual_bits != poison && expected_bits != poison &&
           isnan (fl_element_to_double (element, expected_bits));
  }
  if (self->allowance == FL_ALLOWANCE_NONE)
    return FALSE;
  if (self->allowance == FL_ALLOWANCE_TOLERANCE)
    return is_within_tolerance (self->buffer, element, actual_bits, expected_bits);

  first = fl_diff_load (self, self->permitted[0], index);
  second = fl_diff_load (self, self->permitted[1], index);
  /* Equal bounds allow one value, and a double could not tell two large whole numbers apart. */
  if (self->allowance == FL_ALLOWANCE_ALTERNATIVES ||
      (first == second && !fl_element_is_float (element)))
    return actual_bits == first || actual_bits == second;
  return actual >= fl_element_to_double (element, first) &&
         actual <= fl_element_to_double (element, second);
}

FL_INLINE FlGrade
grade_value (const FlDiff *self, const void *actual_cells, const void *expected_cells, gsize index)
{
  guint64 actual = fl_buffer_load_value (self->buffer, actual_cells, index);
  guint64 expected = fl_buffer_load_value (self->buffer, expected_cells, index);

  if (actual == expected)
    return FL_GRADE_IDENTICAL;
  return is_permitted (self, index, actual, expected) ? FL_GRADE_ROUNDING : FL_GRADE_WRONG;
}

FlGrade
fl_diff_grade_element (const FlDiff *self, gsize index)
{
  return grade_value (self, fl_block_data (self->actual), fl_block_data (self->expected), index);
}

FL_INLINE void
flag_cells_of_size (const guint8 *actual, const guint8 *expected, gsize count, gsize cell_size,
                    guint8 *restrict flags)
{
  for (gsize i = 0; i < count; i++)
    flags[i] = memcmp (actual + i * cell_size, expected + i * cell_size, cell_size) != 0;
}

/* With a constant size, memcmp() becomes a few instructions. */
static void
flag_differing_cells (const guint8 *actual, const guint8 *expected, gsize count, gsize cell_size,
                      guint8 *flags)
{
  if (cell_size == 4)
    flag_cells_of_size (actual, expected, count, 4, flags);
  else if (cell_size == 8)
    flag_cells_of_size (actual, expected, count, 8, flags);
  else if (cell_size == 16)
    flag_cells_of_size (actual, expected, count, 16, flags);
  else
    flag_cells_of_size (actual, expected, count, cell_size, flags);
}

static void
grade_floats (const FlFloatDiff *floats, gsize first_cell, gsize n_cells, guint8 *restrict grades,
              guint64 counts[FL_GRADE_WRONG + 1])
{
  guint32 weights[RUN_CELLS];
  guint n_wrong = 0;
  guint n_rounding = 0;

  fl_float_diff_weigh (floats, first_cell, n_cells, weights);
  for (gsize i = 0; i < n_cells; i++) {
    grades[i] = MIN (weights[i], FL_GRADE_WRONG);
    n_wrong += weights[i] >= FL_WEIGHT_WRONG;
    n_rounding += weights[i] == FL_WEIGHT_ROUNDING;
  }
  counts[FL_GRADE_WRONG] += n_wrong;
  counts[FL_GRADE_ROUNDING] += n_rounding;
}

static void
grade_cells (gsize begin, gsize end, gpointer data)
{
  Job *job = data;
  guint channels = fl_buffer_count_components (job->diff->buffer);
  guint64 counts[FL_GRADE_WRONG + 1] = { 0 };
  FlFloatDiff floats;
  gboolean is_floats = view_as_floats (job->diff, &floats);

  for (gsize run = begin; run < end; run += RUN_CELLS) {
    gsize length = MIN (RUN_CELLS, end - run);
    const guint8 *actual = job->actual + run * job->cell_size;
    const guint8 *expected = job->expected + run * job->cell_size;

    if (memcmp (actual, expected, length * job->cell_size) == 0) {
      memset (job->grades + run, FL_GRADE_IDENTICAL, length);
      continue;
    }
    if (is_floats) {
      grade_floats (&floats, run, length, job->grades + run, counts);
      continue;
    }
    flag_differing_cells (actual, expected, length, job->cell_size, job->grades + run);
    for (gsize cell = run; cell < run + length; cell++) {
      FlGrade worst = FL_GRADE_ROUNDING;

      if (!job->grades[cell])
        continue;
      for (guint channel = 0; channel < channels && worst != FL_GRADE_WRONG; channel++)
        if (grade_value (job->diff, job->actual, job->expected, cell * channels + channel) ==
            FL_GRADE_WRONG)
          worst = FL_GRADE_WRONG;
      job->grades[cell] = worst;
      counts[worst]++;
    }
  }
  job->cells_wrong += counts[FL_GRADE_WRONG];
  job->cells_rounding += counts[FL_GRADE_ROUNDING];
}

void
fl_diff_compute (FlDiff *self, FlPool *pool)
{
  gsize cells = fl_buffer_cells (self->buffer);
  Job job = { .diff = self,
              .actual = fl_block_data (self->actual),
              .expected = fl_block_data (self->expected),
              .cell_size = fl_buffer_cell_size (self->buffer) };

  g_assert (g_bytes_get_size (self->actual) == fl_buffer_size (self->buffer));
  g_assert (g_bytes_get_size (self->expected) == fl_buffer_size (self->buffer));

  if (fl_memory_equal (job.actual, job.expected, cells * job.cell_size)) {
    g_bytes_unref (self->expected);
    self->expected = g_bytes_ref (self->actual);
    return;
  }

  self->grades = fl_pool_take (pool, cells, NULL);
  job.grades = fl_block_data (self->grades);
  fl_parallel_for (cells, MAX (TASK_BYTES / job.cell_size, 1), grade_cells, &job);
  self->cells_wrong = job.cells_wrong;
  self->cells_rounding = job.cells_rounding;
  self->first_wrong_cell = fl_diff_find (self, 0, FL_GRADE_WRONG);
}

void
fl_diff_clear (FlDiff *self)
{
  g_clear_pointer (&self->actual, g_bytes_unref);
  g_clear_pointer (&self->expected, g_bytes_unref);
  g_clear_pointer (&self->permitted[0], g_bytes_unref);
  g_clear_pointer (&self->permitted[1], g_bytes_unref);
  g_clear_pointer (&self->grades, g_bytes_unref);
}

FlDiff
fl_diff_copy (const FlDiff *self)
{
  fl_bytes_ref (self->actual);
  fl_bytes_ref (self->expected);
  fl_bytes_ref (self->permitted[0]);
  fl_bytes_ref (self->permitted[1]);
  fl_bytes_ref (self->grades);
  return *self;
}

FlGrade
fl_diff_grade_cell (const FlDiff *self, gsize cell)
{
  return self->grades != NULL ? ((const guint8 *) fl_block_data (self->grades))[cell]
                              : FL_GRADE_IDENTICAL;
}

gsize
fl_diff_find (const FlDiff *self, gsize start, FlGrade grade)
{
  gsize cells = fl_buffer_cells (self->buffer);
  const guint8 *grades, *found;

  if (self->grades == NULL || start >= cells)
    return cells;
  grades = fl_block_data (self->grades);
  if (grade == FL_GRADE_WRONG || self->cells_rounding == 0) {
    found = memchr (grades + start, FL_GRADE_WRONG, cells - start);
    return found != NULL ? (gsize) (found - grades) : cells;
  }
  while (start < cells && grades[start] < grade)
    start++;
  return start;
}

guint
fl_diff_worst_channel (const FlDiff *self, gsize cell)
{
  FlGrade worst_grade = FL_GRADE_IDENTICAL;
  guint64 worst_distance = 0;
  guint channels = fl_buffer_count_components (self->buffer);
  guint worst = 0;

  for (guint channel = 0; channel < channels; channel++) {
    gsize index = cell * channels + channel;
    FlGrade grade = fl_diff_grade_element (self, index);
    guint64 distance;

    if (grade == FL_GRADE_IDENTICAL || grade < worst_grade)
      continue;
    distance = fl_element_distance (fl_buffer_get_value_element (self->buffer, index),
                                    fl_diff_load (self, self->actual, index),
                                    fl_diff_load (self, self->expected, index));
    if (grade > worst_grade || distance > worst_distance) {
      worst = channel;
      worst_grade = grade;
      worst_distance = distance;
    }
  }
  return worst;
}

static guint64
measure_worst (const FlDiff *self, gsize cell)
{
  gsize index =
      cell * fl_buffer_count_components (self->buffer) + fl_diff_worst_channel (self, cell);

  return fl_element_distance (fl_buffer_get_value_element (self->buffer, index),
                              fl_diff_load (self, self->actual, index),
                              fl_diff_load (self, self->expected, index));
}

FL_VECTORISED static void
convert_weights (const guint32 *weights, gsize count, float *restrict distances)
{
  for (gsize i = 0; i < count; i++) {
    float distance = (float) (MAX (weights[i], FL_WEIGHT_WRONG) - FL_WEIGHT_WRONG);

    distances[i] = MAX (distance, (float) (weights[i] == G_MAXUINT32) * (float) G_MAXUINT64);
  }
}

void
fl_diff_measure_wrong (const FlDiff *self, gsize first_cell, gsize n_cells, float *distances)
{
  const guint8 *grades = (const guint8 *) fl_block_data (self->grades) + first_cell;
  guint32 weights[RUN_CELLS];
  FlFloatDiff floats;

  if (!view_as_floats (self, &floats)) {
    for (gsize i = 0; i < n_cells; i++)
      distances[i] = grades[i] == FL_GRADE_WRONG ? (float) measure_worst (self, first_cell + i) : 0;
    return;
  }
  for (gsize run = 0; run < n_cells; run += RUN_CELLS) {
    gsize length = MIN (RUN_CELLS, n_cells - run);

    fl_float_diff_weigh (&floats, first_cell + run, length, weights);
    convert_weights (weights, length, distances + run);
  }
}

/* The lanes of a vector share their scale, while the fields of a struct are different quantities.
 */
double *
fl_diff_measure_scales (const FlDiff *self)
{
  const FlBuffer *buffer = self->buffer;
  guint components = fl_buffer_count_components (buffer);
  const guint8 *cells = fl_block_data (self->expected);
  gsize cell_size = fl_buffer_cell_size (buffer), n_cells = fl_buffer_cells (buffer);
  double *largest = g_new0 (double, components);
  double overall = 0;

  if (holds_floats (buffer))
    overall = fl_floats_find_largest (fl_block_data (self->expected), n_cells * components);
  for (guint i = 0; i < components && !holds_floats (buffer); i++) {
    FlComponent component = fl_buffer_get_component (buffer, i);

    for (gsize cell = 0; fl_element_is_float (component.element) && cell < n_cells; cell++) {
      guint64 bits = fl_component_load (&component, cells + cell * cell_size);
      double size = fabs (fl_element_to_double (component.element, bits));

      if (isfinite (size))
        largest[i] = MAX (largest[i], size);
    }
    overall = MAX (overall, largest[i]);
  }
  for (guint i = 0; buffer->fields == NULL && i < components; i++)
    largest[i] = overall;
  return largest;
}

static double
get_slight_gap (double largest)
{
  return MAX (NEARLY_DENORMAL, SLIGHT_SHARE_OF_LARGEST * largest);
}

static gboolean
is_slight (const FlDiff *self, gsize index, double largest)
{
  FlElement element = fl_buffer_get_value_element (self->buffer, index);
  guint64 actual = fl_diff_load (self, self->actual, index);
  guint64 expected = fl_diff_load (self, self->expected, index);
  FlTolerance slight = { .relative = SLIGHT_SHARE_OF_VALUE, .absolute = get_slight_gap (largest) };

  /* The least change of a float can move its conversion by one step. */
  if (fl_buffer_is_normalized (self->buffer))
    return fl_element_distance (element, actual, expected) <= 1;
  /* In a struct, poison reads as a tiny float. */
  if (!fl_element_is_float (element) || actual == fl_buffer_get_value_poison (self->buffer, index))
    return FALSE;
  return fl_tolerance_admits (&slight, element, actual, expected);
}

gboolean
fl_diff_is_slight (const FlDiff *self, const double *scales, gsize cell)
{
  guint components = fl_buffer_count_components (self->buffer);

  for (guint i = 0; i < components; i++) {
    gsize index = cell * components + i;

    if (fl_diff_grade_element (self, index) == FL_GRADE_WRONG &&
        !is_slight (self, index, scales[i]))
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  const FlDiff *diff;
  const double *largest; /* Of each component. */
  atomic_uint_fast64_t count;
} SlightCount;

static void
count_slight_cells (gsize begin, gsize end, gpointer data)
{
  SlightCount *self = data;
  const guint8 *grades = fl_block_data (self->diff->grades);
  FlFloatDiff floats;
  gboolean is_floats = view_as_floats (self->diff, &floats);
  guint64 count = 0;

  for (gsize run = begin; run < end; run += RUN_CELLS) {
    gsize length = MIN (RUN_CELLS, end - run);

    if (memchr (grades + run, FL_GRADE_WRONG, length) == NULL)
      continue;
    if (is_floats) {
      count += fl_float_diff_count_near (&floats, run, length, get_slight_gap (self->largest[0]),
                                         SLIGHT_SHARE_OF_VALUE);
      continue;
    }
    for (gsize cell = run; cell < run + length; cell++)
      count +=
          grades[cell] == FL_GRADE_WRONG && fl_diff_is_slight (self->diff, self->largest, cell);
  }
  self->count += count;
}

guint64
fl_diff_count_slight (const FlDiff *self)
{
  g_autofree double *largest = NULL;
  SlightCount slight = { .diff = self };

  if (self->cells_wrong == 0)
    return 0;
  largest = fl_diff_measure_scales (self);
  slight.largest = largest;
  fl_parallel_for (fl_buffer_cells (self->buffer), SLIGHT_TASK_CELLS, count_slight_cells, &slight);
  return slight.count;
}
