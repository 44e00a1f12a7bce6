/* Finds where the wrong cells of a diff lie. Any thread may call this. */
#pragma once

#include "fl-diff.h"

typedef enum {
  FL_PATTERN_STRIPES,
  FL_PATTERN_BLOCKS,
  FL_PATTERN_NOISE,
  FL_PATTERN_ISOLATED,
  FL_PATTERN_EDGE,
  FL_PATTERN_UNWRITTEN,
  FL_PATTERN_BIT,
  FL_PATTERN_NON_FINITE,
  FL_PATTERN_EVERYWHERE,
} FlPatternKind;

typedef enum {
  FL_STRIPES_COLUMNS,
  FL_STRIPES_ROWS,
  FL_STRIPES_DIAGONAL, /* Periodic in the cells' order in memory. */
} FlStripeDirection;

enum {
  FL_EDGE_LEFT,
  FL_EDGE_RIGHT,
  FL_EDGE_TOP,
  FL_EDGE_BOTTOM,
  FL_N_EDGES,
};

/* Where the wrong cells are, whatever their values. */
typedef struct {
  FlPatternKind kind;
  guint64 count;
  guint left, right, top, bottom; /* Of the box around them, inclusive. */

  /* Stripes: @thickness lines from @offset, every @period; or with no period, @lines in all. */
  FlStripeDirection direction;
  guint period;
  guint offset;
  guint thickness;
  guint lines;

  /* Blocks: what divides the places of all their borders; 0 if there is no such border. */
  guint grid_x;
  guint grid_y;
  guint grid_linear;

  guint edges[FL_N_EDGES]; /* How many lines are wrong at each. */
} FlShape;

/* The diff has a wrong cell. */
FlShape fl_shape_find (const FlDiff *diff);
