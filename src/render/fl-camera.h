/* Which part of a picture is in sight. Lengths are in pixels of the screen, unless in cells. Any
 * thread may call these. */
#pragma once

#include "fl-view.h"

typedef struct {
  guint picture_width; /* In cells, like the centre. */
  guint picture_height;
  int width;
  int height;
  int margin;  /* Around a picture that is fitted. */
  double zoom; /* 0 fits the picture to the screen. */
  double centre_x;
  double centre_y;
} FlCamera;

FlViewport fl_camera_get_viewport (const FlCamera *self);

/* The cell at (@x, @y) stays there. */
void fl_camera_zoom (FlCamera *self, double factor, double x, double y);
void fl_camera_pan (FlCamera *self, double dx, double dy);

/* Moves only if the cell is out of sight. */
void fl_camera_reveal (FlCamera *self, guint cell_x, guint cell_y);

/* Stores the nearest cell, and returns whether (@x, @y) is on the picture. */
gboolean fl_camera_find_cell (const FlCamera *self, double x, double y, guint *cell_x,
                              guint *cell_y);
