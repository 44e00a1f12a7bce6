/* Words on a picture: its legend and tags. They are light, for a dark ground. Any thread may call
 * these. */
#pragma once

#include "fl-picture.h"

#include <pango/pangocairo.h>

#define FL_LEGEND_HEIGHT 18
#define FL_TEXT_COLOUR 0xe6e7ec
#define FL_DIM_TEXT_COLOUR 0xa5a8b5

/* Plain text, never markup. */
PangoLayout *fl_label_new (cairo_t *cr, const char *text, int size_px, gboolean bold);

/* Draws from the origin to the right, and returns the width. A brief one has a shorter ramp,
 * without a title. */
double fl_legend_draw (cairo_t *cr, const FlPicture *picture, gboolean is_brief);

/* A word on a rounded plate, with its top left corner at the origin. Returns the width. */
double fl_tag_draw (cairo_t *cr, const char *text, guint32 colour, guint32 plate_colour);

void fl_rounded_rectangle (cairo_t *cr, double x, double y, double width, double height,
                           double radius);
