#include "fl-float-diff.h"

#include "fl-element.h"
#include "fl-parallel.h"

#include <math.h>

#define INFINITY_BITS 0x7f800000
#define TASK_VALUES 65536

FL_INLINE gint32
get_size (guint32 bits)
{
  return (gint32) (bits & G_MAXINT32);
}

FL_INLINE gboolean
is_nan (guint32 bits)
{
  return get_size (bits) > INFINITY_BITS;
}

/* A number that grows with the value. Both zeros have the same. */
FL_INLINE gint32
rank (guint32 bits)
{
  return (gint32) bits < 0 ? -get_size (bits) : (gint32) bits;
}

FL_INLINE float
to_float (guint32 bits)
{
  union {
    guint32 bits;
    float value;
  } number = { .bits = bits };

  return number.value;
}

/* Conditions are joined by & and |, since branches would keep the loops from being vectorised. */
FL_INLINE guint32
weigh_value (guint32 actual, guint32 expected, gboolean is_permitted)
{
  guint32 distance = (guint32) MAX (rank (actual), rank (expected)) -
                     (guint32) MIN (rank (actual), rank (expected));
  gboolean are_computed_nans =
      is_nan (actual) & is_nan (expected) & (actual != FL_POISON) & (expected != FL_POISON);
  guint32 weight = is_nan (actual) | is_nan (expected) ? G_MAXUINT32 : FL_WEIGHT_WRONG + distance;

  weight = is_permitted | are_computed_nans ? FL_WEIGHT_ROUNDING : weight;
  return actual == expected ? FL_WEIGHT_IDENTICAL : weight;
}

/* No range holds a NaN, so bounds that permit one are that NaN. */
FL_INLINE gboolean
is_within (guint32 actual, guint32 low, guint32 high)
{
  gboolean are_numbers = !(is_nan (actual) | is_nan (low) | is_nan (high));

  return (are_numbers & (rank (actual) >= rank (low)) & (rank (actual) <= rank (high))) |
         (is_nan (actual) & (actual == low));
}

FL_INLINE void
weigh_values (const FlFloatDiff *self, gsize first, gsize count, guint32 *restrict weights)
{
  const guint32 *actual = self->actual + first;
  const guint32 *expected = self->expected + first;
  gboolean admits_other_zero = self->admits_other_zero;

  if (self->bounds[0] != NULL) {
    const guint32 *low = self->bounds[0] + first;
    const guint32 *high = self->bounds[1] + first;

    for (gsize i = 0; i < count; i++)
      weights[i] = weigh_value (actual[i], expected[i], is_within (actual[i], low[i], high[i]));
    return;
  }
  for (gsize i = 0; i < count; i++)
    weights[i] = weigh_value (actual[i], expected[i],
                              admits_other_zero & (get_size (actual[i] | expected[i]) == 0));
}

FL_INLINE void
take_greatest_of (const guint32 *values, gsize n_cells, guint channels, guint32 *restrict greatest)
{
  for (gsize cell = 0; cell < n_cells; cell++) {
    guint32 most = 0;

    for (guint i = 0; i < channels; i++)
      most = MAX (most, values[cell * channels + i]);
    greatest[cell] = most;
  }
}

/* With a constant number of channels, the inner loop is unrolled. */
FL_INLINE void
take_greatest (const guint32 *values, gsize n_cells, guint channels, guint32 *greatest)
{
  if (channels == 1)
    take_greatest_of (values, n_cells, 1, greatest);
  else if (channels == 4)
    take_greatest_of (values, n_cells, 4, greatest);
  else
    take_greatest_of (values, n_cells, channels, greatest);
}

FL_VECTORISED static void
weigh_cells (const FlFloatDiff *self, gsize first_cell, gsize n_cells, guint32 *weights)
{
  guint32 values[FL_FLOAT_RUN];

  weigh_values (self, first_cell * self->channels, n_cells * self->channels, values);
  take_greatest (values, n_cells, self->channels, weights);
}

void
fl_float_diff_weigh (const FlFloatDiff *self, gsize first_cell, gsize n_cells, guint32 *weights)
{
  g_assert (n_cells * self->channels <= FL_FLOAT_RUN);

  weigh_cells (self, first_cell, n_cells, weights);
}

FL_VECTORISED static guint
count_near (const FlFloatDiff *self, gsize first_cell, gsize n_cells, double absolute,
            double relative)
{
  enum {
    RIGHT,
    NEAR,
    FAR
  };
  const guint32 *actual = self->actual + first_cell * self->channels;
  const guint32 *expected = self->expected + first_cell * self->channels;
  gsize n_values = n_cells * self->channels;
  guint32 values[FL_FLOAT_RUN];
  guint32 cells[FL_FLOAT_RUN];
  guint count = 0;

  weigh_values (self, first_cell * self->channels, n_values, values);
  for (gsize i = 0; i < n_values; i++) {
    double wanted = to_float (expected[i]);
    double gap = fabs (to_float (actual[i]) - wanted);
    gboolean is_finite = MAX (get_size (actual[i]), get_size (expected[i])) < INFINITY_BITS;
    gboolean is_near = is_finite & ((gap <= absolute) | (gap <= relative * fabs (wanted)));

    values[i] = (values[i] >= FL_WEIGHT_WRONG) * (FAR - is_near);
  }
  take_greatest (values, n_cells, self->channels, cells);
  for (gsize cell = 0; cell < n_cells; cell++)
    count += cells[cell] == NEAR;
  return count;
}

guint
fl_float_diff_count_near (const FlFloatDiff *self, gsize first_cell, gsize n_cells, double absolute,
                          double relative)
{
  g_assert (n_cells * self->channels <= FL_FLOAT_RUN);

  return count_near (self, first_cell, n_cells, absolute, relative);
}

typedef struct {
  const guint32 *values;
  GMutex lock;
  gint32 largest;
} Search;

FL_VECTORISED static void
search_range (gsize begin, gsize end, gpointer data)
{
  Search *self = data;
  const guint32 *values = self->values;
  gint32 largest = 0;

  for (gsize i = begin; i < end; i++) {
    gint32 size = get_size (values[i]) * (get_size (values[i]) < INFINITY_BITS);

    largest = MAX (largest, size);
  }
  g_mutex_lock (&self->lock);
  self->largest = MAX (self->largest, largest);
  g_mutex_unlock (&self->lock);
}

float
fl_floats_find_largest (const guint32 *values, gsize count)
{
  Search search = { .values = values };

  g_mutex_init (&search.lock);
  fl_parallel_for (count, TASK_VALUES, search_range, &search);
  g_mutex_clear (&search.lock);
  return to_float (search.largest);
}
