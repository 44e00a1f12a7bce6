/* Finding one cell of a frame, and reading it out. */
#pragma once

#include "fl-heatmap.h"

/* Valid as long as its frame is. */
typedef struct {
  const FlCheck *check;
  gsize index;
  guint channel;
} FlCell;

/* The cell at a pixel of the picture: a wrong one if there is any. */
FlCell fl_cell_at_pixel (const FlFrame *frame, const FlHeatmapOptions *options, FlPixel pixel);

/* "motion.x (117, 40)" */
char *fl_cell_get_name (const FlCell *self);

gsize fl_cell_get_element (const FlCell *self);
FlGrade fl_cell_get_grade (const FlCell *self);
guint64 fl_cell_get_actual (const FlCell *self);
guint64 fl_cell_get_expected (const FlCell *self);
