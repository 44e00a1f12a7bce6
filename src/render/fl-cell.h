/* Finding one cell of a frame, and reading it out. Any thread may call these, and the caller owns
 * the results. */
#pragma once

#include "fl-heatmap.h"

/* Valid as long as its frame is. */
typedef struct {
  const FlCheck *check;
  gsize index;
  guint channel; /* A component, as fl-component.h counts them. */
} FlCell;

/* The cell at a pixel of the picture: a wrong one if there is any. */
FlCell fl_cell_at_pixel (const FlFrame *frame, const FlHeatmapOptions *options, FlPixel pixel);

/* Where it is in the picture. */
FlPixel fl_cell_locate (const FlCell *self, const FlFrame *frame);

/* "heat (117, 40)"; or where cells are not pixels, "motion.x[80234] at (117, 40)". A pair of
 * numbers is always a position in the picture. */
char *fl_cell_get_name (const FlCell *self, const FlFrame *frame);

/* The number of its value in the buffer, the type of that value, and where it is stored. */
gsize fl_cell_get_element (const FlCell *self);
FlElement fl_cell_get_type (const FlCell *self);
gsize fl_cell_get_offset_bytes (const FlCell *self);

/* Whether that side's value is the poison, and is not so by chance. */
gboolean fl_cell_shows_poison (const FlCell *self, gboolean from_device);

/* Whether a finding of the check reaches it, and whether the CPU references disagree on it. */
gboolean fl_cell_is_reached (const FlCell *self, const FlFrame *frame);
gboolean fl_cell_is_disputed (const FlCell *self, const FlFrame *frame);

/* Leaves out the last lane of a vector of three, or of a pixel such as RGBx. */
guint fl_buffer_count_used_components (const FlBuffer *buffer);

/* The fraction that @bits stand for in a normalized image; NULL in any other buffer. */
char *fl_cell_describe_meaning (const FlCell *self, guint64 bits);

FlGrade fl_cell_get_grade (const FlCell *self);
guint64 fl_cell_get_actual (const FlCell *self);
guint64 fl_cell_get_expected (const FlCell *self);

/* Finds the same cell in other frames. */
typedef struct {
  const char *role; /* Interned; NULL for no cell. */
  guint step;
  gboolean is_input;
  gsize index;
  guint channel; /* Counted from 1; or 0 for the one that the options choose. */
} FlCellAddress;

FlCellAddress fl_cell_get_address (const FlCell *self);

/* The result has no check if the frame has no such cell. */
FlCell fl_cell_find (const FlFrame *frame, const FlHeatmapOptions *options,
                     const FlCellAddress *address);

/* The wrong cell after @from, or before it for a @direction of -1, going round through all the
 * buffers. @from, and the result if there is no wrong cell, may have no check. */
FlCell fl_cell_find_wrong (const FlFrame *frame, const FlHeatmapOptions *options,
                           const FlCell *from, int direction);

/* A neighbour within the buffer; or if @from has no check, the middle of the picture. */
FlCell fl_cell_move (const FlFrame *frame, const FlCell *from, int dx, int dy);

/* "−3 to +4 ULP" */
char *fl_cell_describe_allowance (const FlCell *self);

/* "3 ULP · 2 bits" */
char *fl_cell_describe_distance (const FlCell *self);
