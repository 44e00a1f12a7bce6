/* Paints any buffer or image. An image, or a grid of RGB bytes, is shown in its own colours; other
 * data on a colour scale. Any thread may call this. */
#pragma once

#include "fl-buffer.h"

typedef struct {
  const FlBuffer *buffer;
  const void *values;
  const void *expected; /* Sets the scale, so that both sides are painted alike. */
  guint channel;        /* Counted from 1: only that component, on the colour scale. */

  /* How the cells are laid out in rows. That grid is stretched over the picture. */
  guint columns;
  guint rows;
  guint picture_width;
  guint picture_height;
} FlBufferPainting;

void fl_buffer_paint (const FlBufferPainting *painting, guint32 *pixels);

/* Whether it has rows, and is an image or has three or four numbers in each cell. */
gboolean fl_buffer_looks_like_picture (const FlBuffer *buffer);
