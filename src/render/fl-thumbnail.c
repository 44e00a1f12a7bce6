#include "fl-thumbnail.h"

#include "fl-camera.h"
#include "fl-heatmap.h"

cairo_surface_t *
fl_thumbnail_render (const FlFrame *frame, int side)
{
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_autoptr (FlPicture) picture = fl_heatmap_paint (frame, &(FlHeatmapOptions){ 0 }, FALSE, pool);
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, side, side);
  FlViewport viewport =
      fl_camera_get_viewport (&(FlCamera){ picture->width, picture->height, side, side });

  fl_view_draw (image, picture, FL_VIEW_OVERLAY, FL_DEFAULT_STRENGTH, &viewport, TRUE);
  return image;
}
