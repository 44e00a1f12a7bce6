#include "fl-diff.h"

#include "fl-bytes.h"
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

/* Pictures of floats are the largest outputs, so their finite values are graded without a call. */
typedef struct {
  const float *actual; /* NULL unless the diff is of plain floats, with bounds or no allowance. */
  const float *expected;
  const float *bounds[2]; /* Or NULL. */
} Floats;

static Floats
get_floats (const FlDiff *self)
{
  const FlBuffer *buffer = self->buffer;
  Floats floats = { .actual = fl_block_data (self->actual),
                    .expected = fl_block_data (self->expected) };
  gboolean is_exact =
      self->allowance == FL_ALLOWANCE_NONE ||
      (self->allowance == FL_ALLOWANCE_TOLERANCE && fl_buffer_is_compared_exactly (buffer));

  if (buffer->element != FL_ELEMENT_FLOAT || !fl_buffer_is_plain (buffer) ||
      (!is_exact && self->allowance != FL_ALLOWANCE_BOUNDS))
    return (Floats){ 0 };
  for (guint side = 0; side < 2 && !is_exact; side++)
    floats.bounds[side] = fl_block_data (self->permitted[side]);
  return floats;
}

/* Whether the two are finite, and are other numbers. */
FL_INLINE gboolean
differ_plainly (const Floats *floats, gsize index)
{
  float gap;

  if (floats->actual == NULL)
    return FALSE;
  gap = fabsf (floats->actual[index] - floats->expected[index]);
  return gap > 0 && gap < INFINITY;
}

FL_INLINE gboolean
is_same_float (const Floats *floats, gsize index)
{
  return floats->actual != NULL &&
         ((const guint32 *) floats->actual)[index] == ((const guint32 *) floats->expected)[index];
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

FlGrade
fl_diff_grade_element (const FlDiff *self, gsize index)
{
  guint64 actual = fl_diff_load (self, self->actual, index);
  guint64 expected = fl_diff_load (self, self->expected, index);

  if (actual == expected)
    return FL_GRADE_IDENTICAL;
  return is_permitted (self, index, actual, expected) ? FL_GRADE_ROUNDING : FL_GRADE_WRONG;
}

/* The same, for a loop. @actual_cells and @expected_cells are the diff's. */
FL_INLINE FlGrade
grade_value (const FlDiff *self, const Floats *floats, const void *actual_cells,
             const void *expected_cells, gsize index)
{
  if (differ_plainly (floats, index)) {
    float actual = floats->actual[index];
    gboolean is_within = floats->bounds[0] != NULL && actual >= floats->bounds[0][index] &&
                         actual <= floats->bounds[1][index];

    return is_within ? FL_GRADE_ROUNDING : FL_GRADE_WRONG;
  }
  if (fl_buffer_load_value (self->buffer, actual_cells, index) ==
      fl_buffer_load_value (self->buffer, expected_cells, index))
    return FL_GRADE_IDENTICAL;
  return fl_diff_grade_element (self, index);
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
  Floats floats = get_floats (job->diff);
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
        if (grade_value (job->diff, &floats, job->actual, job->expected,
                         cell * channels + channel) == FL_GRADE_WRONG)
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

/* Maps a float's bits to a number that grows with its value, as fl_element_distance() does. */
FL_INLINE gint64
rank_float (float value)
{
  gint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits < 0 ? -(gint64) (bits & G_MAXINT32) : bits;
}

FL_INLINE guint64
measure_distance (const FlDiff *self, const Floats *floats, gsize index)
{
  if (differ_plainly (floats, index))
    return ABS (rank_float (floats->actual[index]) - rank_float (floats->expected[index]));
  return fl_element_distance (fl_buffer_get_value_element (self->buffer, index),
                              fl_diff_load (self, self->actual, index),
                              fl_diff_load (self, self->expected, index));
}

void
fl_diff_find_worst (const FlDiff *self, gsize first_cell, gsize n_cells, FlWorstValue *worst)
{
  guint channels = fl_buffer_count_components (self->buffer);
  const void *actual = fl_block_data (self->actual);
  const void *expected = fl_block_data (self->expected);
  Floats floats = get_floats (self);

  for (gsize i = 0; i < n_cells; i++) {
    FlGrade worst_grade = FL_GRADE_IDENTICAL;

    worst[i] = (FlWorstValue){ 0 };
    for (guint channel = 0; channel < channels; channel++) {
      gsize index = (first_cell + i) * channels + channel;
      FlGrade grade = grade_value (self, &floats, actual, expected, index);
      guint64 distance;

      if (grade == FL_GRADE_IDENTICAL || grade < worst_grade)
        continue;
      distance = measure_distance (self, &floats, index);
      if (grade > worst_grade || distance > worst[i].distance) {
        worst[i] = (FlWorstValue){ .channel = channel, .distance = distance };
        worst_grade = grade;
      }
    }
  }
}

guint
fl_diff_worst_channel (const FlDiff *self, gsize cell)
{
  FlWorstValue worst;

  fl_diff_find_worst (self, cell, 1, &worst);
  return worst.channel;
}

typedef struct {
  const guint32 *values;
  GMutex lock;
  guint32 largest_bits;
} FloatScale;

/* The bits of positive floats are in the order of their values. */
FL_VECTORISED static void
measure_floats (gsize begin, gsize end, gpointer data)
{
  const gint32 infinity = 0x7f800000;
  FloatScale *self = data;
  const guint32 *values = self->values;
  gint32 largest = 0;

  for (gsize i = begin; i < end; i++) {
    gint32 size = (gint32) (values[i] & G_MAXINT32);

    size = size < infinity ? size : 0;
    largest = MAX (largest, size);
  }
  g_mutex_lock (&self->lock);
  self->largest_bits = MAX (self->largest_bits, (guint32) largest);
  g_mutex_unlock (&self->lock);
}

static double
measure_largest_float (const FlDiff *self)
{
  FloatScale scale = { .values = fl_block_data (self->expected) };

  g_mutex_init (&scale.lock);
  fl_parallel_for (fl_buffer_count_values (self->buffer), TASK_BYTES / sizeof (float),
                   measure_floats, &scale);
  g_mutex_clear (&scale.lock);
  return fl_element_to_double (FL_ELEMENT_FLOAT, scale.largest_bits);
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
  gboolean is_floats = buffer->element == FL_ELEMENT_FLOAT && fl_buffer_is_plain (buffer);
  double overall = is_floats ? measure_largest_float (self) : 0;

  for (guint i = 0; i < components && !is_floats; i++) {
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

/* As is_slight() does, for two values that differ plainly. */
FL_INLINE gboolean
is_slight_float (const Floats *floats, gsize index, double largest)
{
  double expected = floats->expected[index];
  double gap = fabs (floats->actual[index] - expected);

  return gap <= MAX (NEARLY_DENORMAL, SLIGHT_SHARE_OF_LARGEST * largest) ||
         gap <= SLIGHT_SHARE_OF_VALUE * fabs (expected);
}

FL_INLINE gboolean
is_slight_cell (const FlDiff *self, const Floats *floats, const double *scales, guint components,
                gsize cell)
{
  for (guint i = 0; i < components; i++) {
    gsize index = cell * components + i;
    gboolean is_near;

    if (differ_plainly (floats, index) && floats->bounds[0] == NULL)
      is_near = is_slight_float (floats, index, scales[i]);
    else
      is_near = is_same_float (floats, index) ||
                fl_diff_grade_element (self, index) != FL_GRADE_WRONG ||
                is_slight (self, index, scales[i]);
    if (!is_near)
      return FALSE;
  }
  return TRUE;
}

gboolean
fl_diff_is_slight (const FlDiff *self, const double *scales, gsize cell)
{
  Floats floats = get_floats (self);

  return is_slight_cell (self, &floats, scales, fl_buffer_count_components (self->buffer), cell);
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
  guint components = fl_buffer_count_components (self->diff->buffer);
  Floats floats = get_floats (self->diff);
  guint64 count = 0;

  for (gsize cell = begin; cell < end; cell++)
    count += grades[cell] == FL_GRADE_WRONG &&
             is_slight_cell (self->diff, &floats, self->largest, components, cell);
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
