/* The plate that the heat scenario warms: its materials, its heaters, and how it is painted. */
#pragma once

#include <glib.h>

#define FL_AMBIENT_TEMPERATURE 20.0f
#define FL_PLATE_SHADES 2048

typedef struct {
  guint width;
  guint height;
  guint8 *conductivity; /* 0 insulates. */
  guint32 palette[FL_PLATE_SHADES];
} FlPlate;

/* Also fills in each cell's heater power and first temperature. */
void fl_plate_init (FlPlate *self, guint width, guint height, guint8 *heaters, float *temperatures);
void fl_plate_clear (FlPlate *self);

void fl_plate_fill_links (const FlPlate *self, gboolean along_rows, guint8 *links);
void fl_plate_paint (const FlPlate *self, const float *temperatures, guint32 *pixels);

/* Only @count cells, @step apart, into consecutive pixels. */
void fl_plate_paint_cells (const FlPlate *self, const float *temperatures, gsize first, gsize step,
                           gsize count, guint32 *pixels);
