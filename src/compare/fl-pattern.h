/* Reads the shape of a diff: what a person would say on seeing its heatmap. */
#pragma once

#include "fl-parameter.h"
#include "fl-shape.h"

/* Indexed by FlPatternKind. */
extern const FlChoice fl_pattern_kinds[];

typedef struct {
  FlPatternKind kind;
  FlShape shape;
  int bit; /* That differs alone in nearly every wrong cell, or -1. */
} FlPattern;

/* The diff has a wrong cell. */
FlPattern fl_pattern_read (const FlDiff *diff);

/* Where the wrong cells are in a picture whose pixels are not their buffer's columns and rows. */
typedef struct {
  guint left, right, top, bottom; /* Of the box around them, inclusive. */
  guint cells_per_row;            /* If cells fill the picture in their order in memory, or 0. */
} FlPlacement;

/* Names work-items only as far as @owners knows them. Positions are the picture's; @placement is
 * NULL where those are the buffer's own. */
char *fl_pattern_describe (const FlPattern *self, const FlBuffer *buffer, const FlOwners *owners,
                           const FlPlacement *placement);
