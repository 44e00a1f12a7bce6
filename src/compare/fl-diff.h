/* Compares what a device computed with what it should have. */
#pragma once

#include "fl-case.h"
#include "fl-component.h"
#include "fl-pool.h"

/* In order of badness: a cell takes the worst grade of its components. */
typedef enum {
  FL_GRADE_IDENTICAL,
  FL_GRADE_ROUNDING,
  FL_GRADE_WRONG,
} FlGrade;

typedef struct {
  const FlBuffer *buffer;
  GBytes *actual;
  GBytes *expected;
  FlAllowance allowance;
  GBytes *permitted[2]; /* As the allowance says, or NULL. A tolerance is the buffer's. */

  /* Set by fl_diff_compute(). */
  GBytes *grades; /* A byte for each cell, or NULL if all are identical. */
  guint64 cells_wrong;
  guint64 cells_rounding;
  gsize first_wrong_cell;
} FlDiff;

/* Whether it has neither a tolerance nor another allowance of its own. */
gboolean fl_buffer_is_compared_exactly (const FlBuffer *buffer);

/* Uses all cores, and takes the grades from @pool. If every bit is the same, the diff lets go of
 * its expected values and refers to the actual ones twice. */
void fl_diff_compute (FlDiff *self, FlPool *pool);
void fl_diff_clear (FlDiff *self);

/* Shares the values. The caller clears it. */
FlDiff fl_diff_copy (const FlDiff *self);

/* @index counts values, as fl-component.h numbers them, and not cells. */
FlGrade fl_diff_grade_element (const FlDiff *self, gsize index);

FlGrade fl_diff_grade_cell (const FlDiff *self, gsize cell);

/* The first cell from @start on that is at least as bad as @grade, or the number of cells. */
gsize fl_diff_find (const FlDiff *self, gsize start, FlGrade grade);

#define FL_DIFF_FOREACH(cell, diff, grade)                                                         \
  for (gsize cell = fl_diff_find (diff, 0, grade), cell##_end = fl_buffer_cells ((diff)->buffer);  \
       cell < cell##_end; cell = fl_diff_find (diff, cell + 1, grade))

/* The largest finite expected value of each component, as an array that the caller frees. */
double *fl_diff_measure_scales (const FlDiff *self);

/* Whether a wrong cell is so near that rounding alone might explain it; and how many are. */
gboolean fl_diff_is_slight (const FlDiff *self, const double *scales, gsize cell);
guint64 fl_diff_count_slight (const FlDiff *self);

/* The component that differs most. */
guint fl_diff_worst_channel (const FlDiff *self, gsize cell);

/* For each wrong one of some cells, the distance of that component, as fl_element_distance() gives
 * it; and 0 for the others. The diff must have grades. */
void fl_diff_measure_wrong (const FlDiff *self, gsize first_cell, gsize n_cells, float *distances);

static inline guint64
fl_diff_load (const FlDiff *self, GBytes *values, gsize index)
{
  return fl_buffer_load_value (self->buffer, fl_block_data (values), index);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlDiff, fl_diff_clear)
