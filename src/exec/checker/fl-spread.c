#include "fl-spread.h"

#include "fl-component.h"
#include "fl-parallel.h"
#include "fl-pool.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>

#define TASK_VALUES 65536

/* The device and the CPU may each err by the bound, and a run samples less than the worst. */
#define REACH_FACTOR 3
/* For rare outcomes, and how rare they must be. */
#define RARE_REACH_FACTOR 16
#define RARE_ONE_IN 50
/* A value that moves by this share of itself, or by more than one step if it is whole, is chaotic:
 * its rare outcomes lie much further out. */
#define CHAOTIC_SHARE 0.01
#define CHAOTIC_REACH_FACTOR 256

/* One pass over the values. */
typedef struct {
  const FlSpread *spread;
  gboolean is_floats;
  const FlSample *sample;
  gsize first_value; /* Of the sample's piece. */

  const void *actual;
  const void *expected;
  const void *permitted[2]; /* NULL if there are no bounds yet. */
  void *widened[2];
  guint8 *is_beyond; /* For each cell. */
  gboolean admits_rare;
  atomic_uint_fast64_t counts[3];
} Pass;

typedef enum {
  PERMITTED,
  WITHIN_SPREAD,
  RARE,
  FAR_BEYOND,
} Standing;

void
fl_spread_init (FlSpread *self, const FlBuffer *buffer)
{
  self->buffer = buffer;
  self->shifts = g_new0 (float, fl_buffer_count_values (buffer));
}

void
fl_spread_clear (FlSpread *self)
{
  g_clear_pointer (&self->shifts, g_free);
}

static Pass
begin_pass (const FlSpread *self)
{
  return (Pass){ .spread = self,
                 .is_floats = fl_buffer_is_plain (self->buffer) &&
                              self->buffer->element == FL_ELEMENT_FLOAT };
}

/* Pictures of floats are the largest outputs, so they take no call. */
FL_INLINE guint64
load_bits (const Pass *pass, const void *values, gsize index)
{
  return pass->is_floats ? ((const guint32 *) values)[index]
                         : fl_buffer_load_value (pass->spread->buffer, values, index);
}

FL_INLINE double
load (const Pass *pass, const void *values, gsize index)
{
  if (pass->is_floats)
    return ((const float *) values)[index];
  return fl_element_to_double (fl_buffer_get_value_element (pass->spread->buffer, index),
                               load_bits (pass, values, index));
}

FL_INLINE gboolean
is_float (const Pass *pass, gsize index)
{
  return pass->is_floats ||
         fl_element_is_float (fl_buffer_get_value_element (pass->spread->buffer, index));
}

/* Larger errors than are permitted bring rare outcomes out. What merely grows with them does not
 * count. */
static void
add_values (gsize begin, gsize end, gpointer data)
{
  Pass *pass = data;
  const FlSample *sample = pass->sample;
  const void *plain = (const guint8 *) fl_block_data (sample->plain) + sample->varied_offset;
  const void *varied = fl_block_data (sample->varied);

  for (gsize i = begin; i < end; i++) {
    float *known = &pass->spread->shifts[pass->first_value + i];
    double shift;

    if (load_bits (pass, plain, i) == load_bits (pass, varied, i))
      continue;
    if ((sample->floats_only && !is_float (pass, i)) ||
        (isnan (load (pass, plain, i)) && isnan (load (pass, varied, i))))
      continue;
    shift = fabs (load (pass, varied, i) - load (pass, plain, i));
    shift = shift < FLT_MAX ? MAX (shift, FLT_TRUE_MIN) : INFINITY;
    if (sample->amplitude > 1 && shift <= 2 * sample->amplitude * *known)
      shift /= sample->amplitude;
    *known = MAX (*known, (float) shift);
  }
}

void
fl_spread_add (FlSpread *self, const FlSample *sample)
{
  guint components = fl_buffer_count_components (self->buffer);
  gsize n_values = fl_buffer_count_values (self->buffer);
  Pass pass = begin_pass (self);

  pass.sample = sample;
  pass.first_value = sample->varied_offset / fl_element_size (self->buffer->element);
  if (fl_buffer_is_plain (self->buffer))
    n_values = g_bytes_get_size (sample->varied) / fl_element_size (self->buffer->element);

  if (sample->cells == NULL)
    fl_parallel_for (n_values, TASK_VALUES, add_values, &pass);
  for (guint i = 0; sample->cells != NULL && i < sample->cells->len; i++) {
    gsize first = g_array_index (sample->cells, gsize, i) * components;
    gsize begin = MAX (first, pass.first_value);
    gsize end = MIN (first + components, pass.first_value + n_values);

    if (begin < end)
      add_values (begin - pass.first_value, end - pass.first_value, &pass);
  }
}

static Pass
begin_comparing (const FlSpread *self, const FlResults *results, GBytes *actual)
{
  Pass pass = begin_pass (self);

  pass.actual = fl_block_data (actual);
  pass.expected = fl_block_data (results->expected);
  for (guint side = 0; side < 2 && results->permitted[0] != NULL; side++)
    pass.permitted[side] = fl_block_data (results->permitted[side]);
  return pass;
}

FL_INLINE double
load_bound (const Pass *pass, guint side, gsize index)
{
  return load (pass, pass->permitted[side] != NULL ? pass->permitted[side] : pass->expected, index);
}

static gboolean
is_tolerated (const Pass *pass, gsize index)
{
  const FlBuffer *buffer = pass->spread->buffer;

  if (buffer->allowance != FL_ALLOWANCE_TOLERANCE ||
      (buffer->fields != NULL && !is_float (pass, index)))
    return FALSE;
  return fl_tolerance_admits (&buffer->tolerance, fl_buffer_get_value_element (buffer, index),
                              load_bits (pass, pass->actual, index),
                              load_bits (pass, pass->expected, index));
}

FL_INLINE Standing
find_standing (const Pass *pass, gsize index)
{
  double shift = pass->spread->shifts[index];
  double actual;
  double expected;
  double gap;
  gboolean is_chaotic;

  if (load_bits (pass, pass->actual, index) == load_bits (pass, pass->expected, index))
    return PERMITTED;
  actual = load (pass, pass->actual, index);
  expected = load (pass, pass->expected, index);
  gap = MAX (load_bound (pass, 0, index) - actual, actual - load_bound (pass, 1, index));
  /* Large whole numbers may differ and yet be the same double. */
  if (gap <= 0 && pass->permitted[0] != NULL)
    return PERMITTED;
  if ((isnan (actual) && isnan (expected)) || is_tolerated (pass, index))
    return PERMITTED;
  /* The sign of a zero does not count against other values that are explained. */
  if (gap <= 0 && is_float (pass, index))
    return shift > 0 ? WITHIN_SPREAD : PERMITTED;
  if (shift == 0)
    return FAR_BEYOND;
  if (gap <= REACH_FACTOR * shift || isinf (shift))
    return WITHIN_SPREAD;
  is_chaotic = shift > (is_float (pass, index) ? CHAOTIC_SHARE * fabs (expected) : 1);
  return gap <= (is_chaotic ? CHAOTIC_REACH_FACTOR : RARE_REACH_FACTOR) * shift ? RARE : FAR_BEYOND;
}

/* The last lane of a vector of three means nothing. */
static gboolean
is_padding (const FlBuffer *buffer, gsize index)
{
  return buffer->padded && index % 4 == 3;
}

static void
count_values (gsize begin, gsize end, gpointer data)
{
  Pass *pass = data;
  guint64 counts[FAR_BEYOND + 1] = { 0 };

  for (gsize i = begin; i < end; i++)
    counts[is_padding (pass->spread->buffer, i) ? PERMITTED : find_standing (pass, i)]++;
  pass->counts[0] += end - begin - counts[PERMITTED];
  pass->counts[1] += counts[RARE] + counts[FAR_BEYOND];
  pass->counts[2] += counts[FAR_BEYOND];
}

FlSpreadTally
fl_spread_tally (const FlSpread *self, const FlResults *results, GBytes *actual)
{
  Pass pass = begin_comparing (self, results, actual);

  fl_parallel_for (fl_buffer_count_values (self->buffer), TASK_VALUES, count_values, &pass);
  return (FlSpreadTally){ .differing = pass.counts[0],
                          .beyond = pass.counts[1],
                          .far_beyond = pass.counts[2] };
}

gboolean
fl_spread_tally_admits_rare (const FlSpreadTally *self)
{
  return (self->beyond - self->far_beyond) * RARE_ONE_IN <= self->differing - self->far_beyond;
}

static void
mark_cells (gsize begin, gsize end, gpointer data)
{
  const Pass *pass = data;
  const FlBuffer *buffer = pass->spread->buffer;
  guint components = fl_buffer_count_components (buffer);

  for (gsize cell = begin; cell < end; cell++)
    for (gsize i = cell * components; i < (cell + 1) * components; i++)
      pass->is_beyond[cell] |= !is_padding (buffer, i) && find_standing (pass, i) >= RARE;
}

GArray *
fl_spread_list_beyond (const FlSpread *self, const FlResults *results, GBytes *actual, guint most)
{
  gsize n_cells = fl_buffer_cells (self->buffer);
  g_autofree guint8 *is_beyond = g_malloc0 (n_cells);
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (gsize));
  Pass pass = begin_comparing (self, results, actual);

  pass.is_beyond = is_beyond;
  fl_parallel_for (n_cells, TASK_VALUES, mark_cells, &pass);
  for (gsize cell = 0; cell < n_cells && cells->len < most; cell++)
    if (is_beyond[cell])
      g_array_append_val (cells, cell);
  return cells;
}

static void
store_bound (const Pass *pass, guint side, gsize index, double value)
{
  const FlBuffer *buffer = pass->spread->buffer;

  if (pass->is_floats)
    ((float *) pass->widened[side])[index] = (float) value;
  else
    fl_buffer_store_value (
        buffer, pass->widened[side], index,
        fl_element_from_double (fl_buffer_get_value_element (buffer, index), value));
}

/* The bounds of a packed channel could not hold more than its bits, so they only reach to the
 * device's value; as do those that no range of numbers can give. */
static void
widen_value (const Pass *pass, gsize index)
{
  const FlBuffer *buffer = pass->spread->buffer;
  Standing standing = find_standing (pass, index);
  double reach = REACH_FACTOR * pass->spread->shifts[index];
  double actual = load (pass, pass->actual, index);
  double bounds[2] = { load_bound (pass, 0, index), load_bound (pass, 1, index) };

  if (reach > 0 && isfinite (reach) && (buffer->fields != NULL || fl_buffer_is_plain (buffer))) {
    bounds[0] -= reach;
    bounds[1] += reach;
    store_bound (pass, 0, index, bounds[0]);
    store_bound (pass, 1, index, bounds[1]);
  }
  if (standing == FAR_BEYOND || (standing == RARE && !pass->admits_rare) ||
      load_bits (pass, pass->actual, index) == load_bits (pass, pass->expected, index))
    return;
  for (guint side = 0; side < 2; side++) {
    double bound = load (pass, pass->widened[side], index);

    if (!(side == 0 ? bound <= actual : bound >= actual))
      fl_buffer_store_value (buffer, pass->widened[side], index,
                             load_bits (pass, pass->actual, index));
  }
}

static void
widen_cells (gsize begin, gsize end, gpointer data)
{
  const Pass *pass = data;
  guint components = fl_buffer_count_components (pass->spread->buffer);

  for (gsize i = begin * components; i < end * components; i++)
    widen_value (pass, i);
}

void
fl_spread_permit (const FlSpread *self, FlResults *results, GBytes *actual, gboolean admits_rare)
{
  gsize size_bytes = fl_buffer_size (self->buffer);
  Pass pass = begin_comparing (self, results, actual);

  pass.admits_rare = admits_rare;
  for (guint side = 0; side < 2; side++)
    pass.widened[side] =
        g_memdup2 (pass.permitted[side] != NULL ? pass.permitted[side] : pass.expected, size_bytes);
  fl_parallel_for (fl_buffer_cells (self->buffer), TASK_VALUES, widen_cells, &pass);
  for (guint side = 0; side < 2; side++) {
    g_clear_pointer (&results->permitted[side], g_bytes_unref);
    results->permitted[side] = g_bytes_new_take (pass.widened[side], size_bytes);
  }
}
