/* What solving a sweep and confirming one share: vectors that run across several lines. */
#pragma once

#include "fl-heat-sweep.h"
#include "fl-parallel.h"

/* A line is one long chain of arithmetic, so vectors run across this many lines at once. */
#define FL_LANES 8

#define FL_NARROWEST_STRIP 128

typedef float FlLanes __attribute__ ((vector_size (FL_LANES * sizeof (float))));
typedef int FlLaneOrder __attribute__ ((vector_size (FL_LANES * sizeof (int))));

#ifdef __clang__
#define FL_SHUFFLE(a, b, ...) __builtin_shufflevector (a, b, __VA_ARGS__)
#else
#define FL_SHUFFLE(a, b, ...) __builtin_shuffle (a, b, (FlLaneOrder){ __VA_ARGS__ })
#endif

/* Transposes the square whose rows are @stride vectors apart: first within pairs of rows, then
 * within fours, then between the halves. Each shuffle is one instruction of AVX. */
FL_INLINE void
fl_lanes_transpose (const FlLanes *from, gsize from_stride, FlLanes *to, gsize to_stride)
{
  FlLanes pairs[FL_LANES], fours[FL_LANES];

#pragma GCC unroll 4
  for (gsize i = 0; i < FL_LANES; i += 2) {
    FlLanes upper = from[i * from_stride], lower = from[(i + 1) * from_stride];

    pairs[i] = FL_SHUFFLE (upper, lower, 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[i + 1] = FL_SHUFFLE (upper, lower, 2, 10, 3, 11, 6, 14, 7, 15);
  }
#pragma GCC unroll 2
  for (gsize i = 0; i < FL_LANES; i += 4) {
    fours[i] = FL_SHUFFLE (pairs[i], pairs[i + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    fours[i + 1] = FL_SHUFFLE (pairs[i], pairs[i + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    fours[i + 2] = FL_SHUFFLE (pairs[i + 1], pairs[i + 3], 0, 1, 8, 9, 4, 5, 12, 13);
    fours[i + 3] = FL_SHUFFLE (pairs[i + 1], pairs[i + 3], 2, 3, 10, 11, 6, 7, 14, 15);
  }
#pragma GCC unroll 4
  for (gsize i = 0; i < FL_LANES / 2; i++) {
    to[i * to_stride] = FL_SHUFFLE (fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    to[(i + 4) * to_stride] = FL_SHUFFLE (fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}

/* The columns of one task. Wide strips stream from memory best, so there is about one a core. */
static inline gsize
fl_sweep_choose_strip (const FlSweep *self)
{
  gsize strip = ((gsize) self->width / g_get_num_processors () + 15) / 16 * 16;

  return MAX (strip, FL_NARROWEST_STRIP);
}

FL_INLINE void
fl_flame_add (const FlFlame *self, gsize y, int left, int count, float *restrict values)
{
  float dy = (float) y - self->y;

  if (dy * dy * self->inverse_squared_radius >= 1)
    return;
  for (int i = 0; i < count; i++) {
    float dx = (float) (left + i) - self->x;
    float share = 1.0f - (dx * dx + dy * dy) * self->inverse_squared_radius;

    values[i] += share > 0 ? share * self->power : 0;
  }
}

/* The right-hand side and the conductances of @count cells of row @y. @heating may be NULL. */
FL_INLINE void
fl_sweep_load_row (const FlSweep *self, const FlHeating *heating, const float *before, gsize y,
                   int left, int count, float *restrict values, float *restrict links)
{
  const gsize first = y * self->width + left;

  for (int i = 0; i < count; i++) {
    values[i] = before[first + i] + self->inflow;
    links[i] = (float) self->links[first + i] * self->conductance;
  }
  if (heating == NULL)
    return;
  for (int i = 0; i < count; i++)
    values[i] += (float) heating->heaters[first + i] * heating->pulse;
  fl_flame_add (&heating->flames[0], y, left, count, values);
  fl_flame_add (&heating->flames[1], y, left, count, values);
}
