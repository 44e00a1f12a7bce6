#include "fl-camera.h"

#include <math.h>

#define MAX_ZOOM 160.0

static double
fitting_zoom (const FlCamera *self)
{
  return MIN ((double) MAX (self->width - 2 * self->margin, 1) / self->picture_width,
              (double) MAX (self->height - 2 * self->margin, 1) / self->picture_height);
}

/* A picture that is smaller than the screen is centred; a larger one cannot be dragged off it. */
static double
confine (double centre, guint cells, int pixels, int margin, double zoom)
{
  double reach = (pixels / 2.0 - margin) / zoom;

  return 2 * reach >= cells ? cells / 2.0 : CLAMP (centre, reach, cells - reach);
}

static FlCamera
settled (const FlCamera *self)
{
  FlCamera camera = *self;

  if (camera.zoom == 0)
    camera.zoom = fitting_zoom (self);
  camera.centre_x =
      confine (self->centre_x, self->picture_width, self->width, self->margin, camera.zoom);
  camera.centre_y =
      confine (self->centre_y, self->picture_height, self->height, self->margin, camera.zoom);
  return camera;
}

FlViewport
fl_camera_get_viewport (const FlCamera *self)
{
  FlCamera camera = settled (self);

  return (FlViewport){ camera.zoom,
                       (int) lround (self->width / 2.0 - camera.centre_x * camera.zoom),
                       (int) lround (self->height / 2.0 - camera.centre_y * camera.zoom),
                       self->width, self->height };
}

void
fl_camera_zoom (FlCamera *self, double factor, double x, double y)
{
  FlCamera before = settled (self);
  double fit = fitting_zoom (self);
  double zoom = CLAMP (before.zoom * factor, MIN (fit, 1), MAX (fit, MAX_ZOOM));

  self->centre_x = before.centre_x + (x - self->width / 2.0) * (1 / before.zoom - 1 / zoom);
  self->centre_y = before.centre_y + (y - self->height / 2.0) * (1 / before.zoom - 1 / zoom);
  self->zoom = fabs (zoom / fit - 1) < 1e-6 ? 0 : zoom;
}

void
fl_camera_pan (FlCamera *self, double dx, double dy)
{
  FlCamera before = settled (self);

  self->centre_x = before.centre_x - dx / before.zoom;
  self->centre_y = before.centre_y - dy / before.zoom;
}

void
fl_camera_reveal (FlCamera *self, guint cell_x, guint cell_y)
{
  FlViewport viewport = fl_camera_get_viewport (self);
  double x = viewport.left + cell_x * viewport.zoom, y = viewport.top + cell_y * viewport.zoom;

  if (x < 0 || x + viewport.zoom > self->width)
    self->centre_x = cell_x + 0.5;
  if (y < 0 || y + viewport.zoom > self->height)
    self->centre_y = cell_y + 0.5;
}

gboolean
fl_camera_find_cell (const FlCamera *self, double x, double y, guint *cell_x, guint *cell_y)
{
  FlViewport viewport = fl_camera_get_viewport (self);
  double column = floor ((x - viewport.left) / viewport.zoom);
  double row = floor ((y - viewport.top) / viewport.zoom);

  *cell_x = (guint) CLAMP (column, 0, self->picture_width - 1);
  *cell_y = (guint) CLAMP (row, 0, self->picture_height - 1);
  return *cell_x == column && *cell_y == row;
}
