#include "fl-texture.h"

#include "fl-palette.h"
#include "fl-thumbnail.h"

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
  g_autoptr (cairo_surface_t) image = fl_thumbnail_render (frame, side);

  return fl_texture_from_image (image);
}
