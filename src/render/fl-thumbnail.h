/* A frame as a small square image. Any thread may call it, and the caller owns the result. */
#pragma once

#include "fl-frame.h"
#include "fl-view.h"

/* Its overlay, @side pixels square. */
cairo_surface_t *fl_thumbnail_render (const FlFrame *frame, int side);
