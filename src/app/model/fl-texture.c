#include "fl-texture.h"

#include "fl-camera.h"
#include "fl-heatmap.h"
#include "fl-palette.h"
#include "fl-view.h"

GdkTexture *
fl_texture_from_image (cairo_surface_t *image)
{
  gsize stride = cairo_image_surface_get_stride (image);
  int height = cairo_image_surface_get_height (image);
  guint32 *pixels = g_memdup2 (cairo_image_surface_get_data (image), stride * height);
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, stride * height);

  for (gsize i = 0; i < stride / 4 * height; i++)
    pixels[i] |= FL_OPAQUE;
  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT,
                                 bytes, stride);
}

GdkTexture *
fl_thumbnail_draw (const FlFrame *frame, int side)
{
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_autoptr (FlPicture) picture = fl_heatmap_paint (frame, &(FlHeatmapOptions){ 0 }, FALSE, pool);
  g_autoptr (cairo_surface_t) image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, side, side);
  FlViewport viewport =
      fl_camera_get_viewport (&(FlCamera){ picture->width, picture->height, side, side });

  fl_view_draw (image, picture, FL_VIEW_OVERLAY, FL_DEFAULT_STRENGTH, &viewport, TRUE);
  return fl_texture_from_image (image);
}
