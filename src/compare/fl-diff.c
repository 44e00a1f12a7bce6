#include "fl-diff.h"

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
  atomic_bool differs;
  atomic_uint_fast64_t cells_wrong;
  atomic_uint_fast64_t cells_rounding;
} Job;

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

static void
look_for_difference (gsize begin, gsize end, gpointer data)
{
  Job *job = data;

  if (!job->differs && memcmp (job->actual + begin, job->expected + begin, end - begin) != 0)
    job->differs = TRUE;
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
grade_cells (gsize begin, gsize end, gpointer data)
{
  Job *job = data;
  guint channels = fl_buffer_count_components (job->diff->buffer);
  guint64 counts[FL_GRADE_WRONG + 1] = { 0 };

  for (gsize run = begin; run < end; run += RUN_CELLS) {
    gsize length = MIN (RUN_CELLS, end - run);
    const guint8 *actual = job->actual + run * job->cell_size;
    const guint8 *expected = job->expected + run * job->cell_size;

    if (memcmp (actual, expected, length * job->cell_size) == 0) {
      memset (job->grades + run, FL_GRADE_IDENTICAL, length);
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
  Job job = { self, fl_block_data (self->actual), fl_block_data (self->expected),
              fl_buffer_cell_size (self->buffer) };

  g_assert (g_bytes_get_size (self->actual) == fl_buffer_size (self->buffer));
  g_assert (g_bytes_get_size (self->expected) == fl_buffer_size (self->buffer));

  fl_parallel_for (cells * job.cell_size, TASK_BYTES, look_for_difference, &job);
  if (!job.differs) {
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

/* The lanes of a vector share their scale, while the fields of a struct are different quantities. */
double *
fl_diff_measure_scales (const FlDiff *self)
{
  const FlBuffer *buffer = self->buffer;
  guint components = fl_buffer_count_components (buffer);
  const guint8 *cells = fl_block_data (self->expected);
  gsize cell_size = fl_buffer_cell_size (buffer), n_cells = fl_buffer_cells (buffer);
  double *largest = g_new0 (double, components);
  double overall = 0;

  for (guint i = 0; i < components; i++) {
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

static gboolean
is_slight (const FlDiff *self, gsize index, double largest)
{
  FlElement element = fl_buffer_get_value_element (self->buffer, index);
  guint64 actual = fl_diff_load (self, self->actual, index);
  guint64 expected = fl_diff_load (self, self->expected, index);
  FlTolerance slight = { .relative = SLIGHT_SHARE_OF_VALUE,
                         .absolute = MAX (NEARLY_DENORMAL, SLIGHT_SHARE_OF_LARGEST * largest) };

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

    if (fl_diff_grade_element (self, index) == FL_GRADE_WRONG && !is_slight (self, index, scales[i]))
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
  guint64 count = 0;

  for (gsize cell = begin; cell < end; cell++)
    count += grades[cell] == FL_GRADE_WRONG && fl_diff_is_slight (self->diff, self->largest, cell);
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
