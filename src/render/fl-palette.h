/* Colours are 0xffRRGGBB, as cairo's RGB24 images hold them. Any thread may call these. */
#pragma once

#include <cairo.h>
#include <glib.h>

#define FL_OPAQUE 0xff000000u

typedef struct {
  float position; /* From 0 to 1, ascending. */
  guint32 colour;
} FlColourStop;

void fl_palette_fill (guint32 *colours, guint n_colours, const FlColourStop *stops, guint n_stops);

/* @weight of @to runs from 0 to 256. */
static inline guint32
fl_colour_mix (guint32 from, guint32 to, guint weight)
{
  guint32 red_blue = (from & 0xff00ff) * (256 - weight) + (to & 0xff00ff) * weight;
  guint32 green = (from & 0xff00) * (256 - weight) + (to & 0xff00) * weight;

  return FL_OPAQUE | (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

/* Maps any float, NaN included, to an index from 0 to @last. */
static inline int
fl_palette_index (float value, int last)
{
  float low = value > 0 ? value : 0;

  return (int) (low < (float) last ? low : (float) last);
}

void fl_colour_set_source (cairo_t *cr, guint32 colour, double alpha);
