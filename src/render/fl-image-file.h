/* Encodes RGB24 images. @comment, if not NULL, is ASCII text that is stored in the file. Any thread
 * may call these, and the caller owns the results. */
#pragma once

#include "fl-workload.h"

#include <cairo.h>

/* 24 bits a pixel, uncompressed. */
GBytes *fl_encode_bmp (cairo_surface_t *image, const char *comment);

/* NULL if memory runs out. */
GBytes *fl_encode_png (cairo_surface_t *image, const char *comment);

/* Without unpacking the pixels. Both sides are 0 if @file is no PNG. */
FlSize fl_png_measure (GBytes *file);

/* PNG if @path ends in .png in any letter case, otherwise BMP. */
gboolean fl_image_save (cairo_surface_t *image, const char *comment, const char *path,
                        GError **error);
