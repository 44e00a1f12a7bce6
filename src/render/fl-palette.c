#include "fl-palette.h"

void
fl_palette_fill (guint32 *colours, guint n_colours, const FlColourStop *stops, guint n_stops)
{
  guint stop = 0;

  for (guint i = 0; i < n_colours; i++) {
    float position = (float) i / (float) (n_colours - 1);
    float share;

    while (stop + 2 < n_stops && position > stops[stop + 1].position)
      stop++;
    share = (position - stops[stop].position) / (stops[stop + 1].position - stops[stop].position);
    colours[i] = fl_colour_mix (stops[stop].colour, stops[stop + 1].colour,
                                fl_palette_index (share * 256 + 0.5f, 256));
  }
}

void
fl_colour_set_source (cairo_t *cr, guint32 colour, double alpha)
{
  cairo_set_source_rgba (cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0, alpha);
}
