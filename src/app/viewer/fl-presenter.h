/* Paints frames at the size of the screen on a thread of its own, so that the main loop only has
 * to copy finished pixels. It works on one order at a time. */
#pragma once

#include "fl-cell.h"
#include "fl-view.h"

typedef struct _FlPresenter FlPresenter;

typedef struct {
  gboolean numbers;
  gboolean groups;
  gboolean profiles;
} FlGuideOptions;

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

/* @finished is made ready when fl_presenter_take() has a painting. */
FlPresenter *fl_presenter_new (GSource *finished);
void fl_presenter_free (FlPresenter *self);

/* Replaces an order that has not been begun. Without a frame, it lets go of the last one. */
void fl_presenter_order (FlPresenter *self, const FlPaintOrder *order);
FlPainting *fl_presenter_take (FlPresenter *self);

void fl_painting_free (FlPainting *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPainting, fl_painting_free)
