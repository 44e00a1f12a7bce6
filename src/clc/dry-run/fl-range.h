/* The least and the greatest that a number may be, and arithmetic on those. Plain values. */
#pragma once

#include "fl-element.h"

#include <math.h>

typedef struct {
  double low;
  double high;
} FlRange;

#define FL_RANGE_ANY ((FlRange){ -INFINITY, INFINITY })
#define FL_RANGE_EITHER ((FlRange){ 0, 1 }) /* Of a condition that is not known. */

static inline FlRange
fl_range_exactly (double value)
{
  return (FlRange){ value, value };
}

static inline gboolean
fl_range_is_exact (FlRange self)
{
  return self.low == self.high;
}

static inline gboolean
fl_range_is_finite (FlRange self)
{
  return isfinite (self.low) && isfinite (self.high);
}

static inline FlRange
fl_range_join (FlRange one, FlRange other)
{
  return (FlRange){ MIN (one.low, other.low), MAX (one.high, other.high) };
}

FlRange fl_range_min (FlRange one, FlRange other);
FlRange fl_range_max (FlRange one, FlRange other);

/* As a condition: 0, 1 or either. */
FlRange fl_range_test (FlRange self);

/* What a number of that type then holds. Whole numbers of 64 bits do not wrap, since a double
 * cannot hold the result. */
FlRange fl_range_convert (FlRange self, FlElement element);

/* @operation begins with one of C's binary operators, other than && and ||. */
FlRange fl_range_apply (const char *operation, FlRange left, FlRange right, gboolean is_whole);

/* The part of @left for which the comparison with @right can have that @outcome. */
FlRange fl_range_narrow (const char *comparison, FlRange left, FlRange right, gboolean outcome,
                         gboolean is_whole);

gboolean fl_operator_is_comparison (const char *operation);
