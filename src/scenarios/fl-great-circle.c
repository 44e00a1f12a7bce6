#include "fl-great-circle.h"

#include <float.h>
#include <math.h>

const FlPointPair fl_known_pair = { 0.891949793450334649, 0.891949846176460226,
                                    0.513485940430959964 - 0.513485940430910115 };

#define EVALUATE(Real, fused, self)                                                                \
  do {                                                                                             \
    Real a = (self).factors[0], b = (self).factors[1], e = (self).factors[4];                      \
    Real cd = (Real) (self).factors[2] * (Real) (self).factors[3];                                 \
                                                                                                   \
    (self).results[FL_UNFUSED] = a * b - cd * e;                                                   \
    (self).results[FL_FIRST_FUSED] = fused (a, b, -(cd * e));                                      \
    (self).results[FL_SECOND_FUSED] = fused (-cd, e, a * b);                                       \
  } while (0)

FlGreatCircle
fl_great_circle_evaluate (FlPointPair pair, gboolean single)
{
  FlGreatCircle self = { { cos (pair.x1), sin (pair.x2), sin (pair.x1), cos (pair.x2),
                           cos (pair.dy) } };
  double first, second;

  for (int i = 0; single && i < FL_N_FACTORS; i++)
    self.factors[i] = (float) self.factors[i];
  if (single)
    EVALUATE (float, fmaf, self);
  else
    EVALUATE (double, fma, self);

  /* The first product is rounded once, the second twice, and the difference once. Each rounding
   * costs the CPU half an epsilon, and a mad that truncates a whole one. */
  first = fabs (self.factors[0] * self.factors[1]);
  second = fabs (self.factors[2] * self.factors[3] * self.factors[4]);
  self.slack = 1.5 * (single ? FLT_EPSILON : DBL_EPSILON) *
               (first + 2 * second + fabs (self.results[FL_UNFUSED]));
  return self;
}

long double
fl_great_circle_truth (FlPointPair pair)
{
  long double half = sinl (pair.dy / 2.0L);

  return sinl ((long double) pair.x2 - pair.x1) + 2 * sinl (pair.x1) * cosl (pair.x2) * half * half;
}
