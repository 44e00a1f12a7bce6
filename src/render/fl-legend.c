#include "fl-legend.h"

#include "fl-palette.h"
#include "fl-view.h"

#include <glib/gi18n.h>

#define RAMP_WIDTH 84
#define BRIEF_RAMP_WIDTH 48
#define SWATCH 10

PangoLayout *
fl_label_new (cairo_t *cr, const char *text, int size_px, gboolean bold)
{
  PangoLayout *layout = pango_cairo_create_layout (cr);
  PangoFontDescription *font = pango_font_description_from_string ("Cantarell, Sans");

  pango_font_description_set_absolute_size (font, size_px * PANGO_SCALE);
  pango_font_description_set_weight (font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (layout, font);
  pango_font_description_free (font);
  pango_layout_set_text (layout, text, -1);
  return layout;
}

void
fl_rounded_rectangle (cairo_t *cr, double x, double y, double width, double height, double radius)
{
  cairo_new_sub_path (cr);
  cairo_arc (cr, x + width - radius, y + radius, radius, -G_PI / 2, 0);
  cairo_arc (cr, x + width - radius, y + height - radius, radius, 0, G_PI / 2);
  cairo_arc (cr, x + radius, y + height - radius, radius, G_PI / 2, G_PI);
  cairo_arc (cr, x + radius, y + radius, radius, G_PI, 3 * G_PI / 2);
  cairo_close_path (cr);
}

/* Each of these draws at @x, and returns where the next thing goes. */
static double
draw_word (cairo_t *cr, double x, const char *text, guint32 colour)
{
  g_autoptr (PangoLayout) layout = fl_label_new (cr, text, 12, FALSE);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  fl_colour_set_source (cr, colour, 1);
  cairo_move_to (cr, x, (FL_LEGEND_HEIGHT - height) / 2.0);
  pango_cairo_show_layout (cr, layout);
  return x + width + 6;
}

static double
draw_swatch (cairo_t *cr, double x, guint32 colour, const char *text)
{
  fl_rounded_rectangle (cr, x, (FL_LEGEND_HEIGHT - SWATCH) / 2.0, SWATCH, SWATCH, 3);
  fl_colour_set_source (cr, colour, 1);
  cairo_fill (cr);
  return draw_word (cr, x + SWATCH + 6, text, FL_TEXT_COLOUR);
}

static double
draw_ramp (cairo_t *cr, double x, const FlPicture *picture, gboolean is_brief)
{
  const guint32 *colours = fl_picture_get_mark_colours (picture);
  int width = is_brief ? BRIEF_RAMP_WIDTH : RAMP_WIDTH;

  if (!is_brief)
    x = draw_word (cr, x, picture->ramp_title, FL_TEXT_COLOUR);
  x = draw_word (cr, x, picture->ramp_low, FL_DIM_TEXT_COLOUR);
  cairo_save (cr);
  fl_rounded_rectangle (cr, x, (FL_LEGEND_HEIGHT - SWATCH) / 2.0, width, SWATCH, 3);
  cairo_clip (cr);
  for (int i = 0; i < width; i++) {
    double share = (i + 0.5) / width;
    gboolean negative = picture->signed_ramp && share < 0.5;
    int level = (int) ((picture->signed_ramp ? ABS (2 * share - 1) : share) * FL_MARK_LEVELS);

    fl_colour_set_source (cr, colours[FL_MARK_WRONG + 2 * level + negative], 1);
    cairo_rectangle (cr, x + i, 0, 1, FL_LEGEND_HEIGHT);
    cairo_fill (cr);
  }
  cairo_restore (cr);
  return draw_word (cr, x + width + 6, picture->ramp_high, FL_DIM_TEXT_COLOUR);
}

double
fl_legend_draw (cairo_t *cr, const FlPicture *picture, gboolean is_brief)
{
  const guint32 *colours = fl_picture_get_mark_colours (picture);
  double x = picture->ramp_low != NULL ? draw_ramp (cr, 0, picture, is_brief)
                                       : draw_swatch (cr, 0, colours[FL_MARK_WRONG], _ ("Wrong"));

  if (picture->has_earlier)
    x = draw_swatch (cr, x + 8, colours[FL_MARK_EARLIER], _ ("Earlier"));
  if (picture->has_rounding)
    x = draw_swatch (cr, x + 8, colours[FL_MARK_ROUNDING], _ ("Rounding"));
  return x - 6;
}

double
fl_tag_draw (cairo_t *cr, const char *text, guint32 colour, guint32 plate_colour)
{
  g_autoptr (PangoLayout) layout = fl_label_new (cr, text, 11, TRUE);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  fl_rounded_rectangle (cr, 0, 0, width + 14, FL_LEGEND_HEIGHT, 5);
  fl_colour_set_source (cr, plate_colour, 0.92);
  cairo_fill (cr);
  fl_colour_set_source (cr, colour, 1);
  cairo_move_to (cr, 7, (FL_LEGEND_HEIGHT - height) / 2.0);
  pango_cairo_show_layout (cr, layout);
  return width + 14;
}
