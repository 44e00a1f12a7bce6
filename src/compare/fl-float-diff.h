/* The rules of fl-diff.c for plain floats, in loops that the compiler vectorises. Pictures of
 * floats are the largest outputs. Any thread may call these. */
#pragma once

#include <glib.h>

/* Each function takes at most so many values. */
#define FL_FLOAT_RUN 8192

/* How far off a value is. A wrong one adds its distance, and a NaN's weight is the greatest. */
enum {
  FL_WEIGHT_IDENTICAL,
  FL_WEIGHT_ROUNDING,
  FL_WEIGHT_WRONG,
};

/* It owns nothing. */
typedef struct {
  const guint32 *actual;
  const guint32 *expected;
  const guint32 *bounds[2];   /* Or NULL. */
  gboolean admits_other_zero; /* Without bounds. */
  guint channels;
} FlFloatDiff;

/* Gives each of @n_cells the greatest weight of its values. */
void fl_float_diff_weigh (const FlFloatDiff *self, gsize first_cell, gsize n_cells,
                          guint32 *weights);

/* Counts the wrong cells whose wrong values all lie within one of the two limits. */
guint fl_float_diff_count_near (const FlFloatDiff *self, gsize first_cell, gsize n_cells,
                                double absolute, double relative);

/* Of those that are finite. This uses all cores. */
float fl_floats_find_largest (const guint32 *values, gsize count);
