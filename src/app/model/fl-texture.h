/* Pictures that GTK can show. Any thread may call these, and the caller owns the results. */
#pragma once

#include "fl-frame.h"

#include <gtk/gtk.h>

/* Of an RGB24 image. */
GdkTexture *fl_texture_from_image (cairo_surface_t *image);

/* Its overlay, @side pixels square. */
GdkTexture *fl_thumbnail_draw (const FlFrame *frame, int side);
