/* Draws a picture at any zoom. The window and the exports share this. Any thread may call these. */
#pragma once

#include "fl-parameter.h"
#include "fl-picture.h"

#include <cairo.h>

#define FL_BACKDROP_COLOUR 0x1a1b22
#define FL_DEFAULT_STRENGTH 0.9

typedef enum {
  FL_VIEW_OVERLAY,
  FL_VIEW_DEVICE,
  FL_VIEW_CPU,
  FL_VIEW_DIFF,
  FL_VIEW_SPLIT, /* The device on the left, the CPU on the right. */
  FL_N_VIEWS,
} FlView;

/* Indexed by FlView. */
extern const FlChoice fl_view_choices[];

/* Whether wrong cells are marked in it, so that the legend applies. */
static inline gboolean
fl_view_shows_marks (FlView view)
{
  return view == FL_VIEW_OVERLAY || view == FL_VIEW_DIFF;
}

/* The overlay leaves rounding unmarked in a picture that shows it in colours of its own. */
static inline gboolean
fl_view_marks_rounding (FlView view, const FlPicture *picture)
{
  return picture->has_rounding && (view == FL_VIEW_DIFF || !picture->paints_rounding);
}

/* In pixels of the target. In the split view it describes each half. */
typedef struct {
  double zoom;
  int left; /* Of the picture; negative when that edge is out of sight. */
  int top;
  int width;
  int height;
} FlViewport;

/* The part of a picture of that size that is in sight, with at least one sample for each pixel of
 * the target. */
FlSampling fl_viewport_choose_sampling (const FlViewport *self, guint width, guint height);

/* Fills @target, an RGB24 image. @strength, from 0 to 1, is the overlay's. */
void fl_view_draw (cairo_surface_t *target, const FlPicture *picture, FlView view, double strength,
                   const FlViewport *viewport, gboolean with_markers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_t, cairo_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)
