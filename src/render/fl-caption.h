/* The words that go with an exported picture. Any thread may call these, and the caller owns the
 * results. */
#pragma once

#include "fl-view.h"

/* Any member may be NULL, and is then left out. */
typedef struct {
  const char *left_title; /* Under the halves of a split view, like the next. */
  const char *right_title;
  const char *tag; /* Says that the fault was made on purpose. */
  const char *headline;
  const char *details;
  const FlPicture *legend;
} FlCaption;

/* A new image with @image at its top left, above a strip with the words. @right_x is where the
 * right half of a split view begins. */
cairo_surface_t *fl_caption_add (cairo_surface_t *image, int right_x, const FlCaption *caption);

/* For an image that must keep its size: draws @text on a plate over the picture, one pixel a cell,
 * whose left edge is at @x. It takes the corner with the fewest wrong cells. A picture too small
 * for it is left alone. */
void fl_caption_stamp (cairo_surface_t *image, int x, const FlPicture *picture, const char *text);
