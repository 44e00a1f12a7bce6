/* A frame painted at the size of the screen, with the order that it was painted to. It is made on
 * the presenter's thread, and then belongs to whoever takes it. */
#pragma once

#include "fl-cell.h"
#include "fl-display-options.h"
#include "fl-view.h"

/* A click gives a pixel, which the presenter turns into a cell. */
typedef struct {
  guint serial;
  gboolean by_pixel;
  FlPixel pixel;
  FlCellAddress address;
} FlSelection;

typedef struct {
  FlFrame *frame;
  FlHeatmapOptions heatmap;
  FlView view;
  double strength;
  FlViewport viewport;
  int width; /* Of the surface, which in the split view holds the viewport twice. */
  int scale_factor;
  gboolean hovering;
  FlPixel hovered;
  FlSelection selection;
  FlGuideOptions guides;
} FlPaintOrder;

typedef struct {
  FlPaintOrder order;
  cairo_surface_t *surface;
  FlPicture *picture;
  FlCell hovered_cell;  /* Has no check unless the order is hovering. */
  FlCell selected_cell; /* Has no check unless one is selected. */
  FlPixel selected_pixel;
} FlPainting;

void fl_painting_free (FlPainting *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPainting, fl_painting_free)
