#include "fl-caption.h"

#include "fl-legend.h"
#include "fl-palette.h"
#include "fl-pool.h"

#include <math.h>

#define MARGIN 12
#define ROW_GAP 5
#define STAMP_INSET 4
#define MIN_TEXT_WIDTH 480

#define TAG_COLOUR 0x1c1a12
#define TAG_PLATE_COLOUR 0xf2f0e6
#define TITLE_COLOUR 0xf2f3f7
#define TITLE_PLATE_COLOUR 0x3a3d4a

/* For measuring text by drawing it. */
static cairo_t *
create_scratch_context (void)
{
  g_autoptr (cairo_surface_t) surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);

  return cairo_create (surface);
}

static int
measure_tag (const char *text)
{
  g_autoptr (cairo_t) cr = create_scratch_context ();

  return (int) ceil (fl_tag_draw (cr, text, TAG_COLOUR, TAG_PLATE_COLOUR));
}

static void
draw_tag_at (cairo_t *cr, int x, int y, const char *text, guint32 colour, guint32 plate_colour)
{
  cairo_save (cr);
  cairo_translate (cr, x, y);
  fl_tag_draw (cr, text, colour, plate_colour);
  cairo_restore (cr);
}

/* Returns the height. */
static int
draw_paragraph (cairo_t *cr, int y, int width, const char *text, gboolean is_headline)
{
  g_autoptr (PangoLayout) layout = fl_label_new (cr, text, is_headline ? 15 : 12, is_headline);
  int height;

  pango_layout_set_width (layout, (width - 2 * MARGIN) * PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_get_pixel_size (layout, NULL, &height);
  fl_colour_set_source (cr, is_headline ? FL_TEXT_COLOUR : FL_DIM_TEXT_COLOUR, 1);
  cairo_move_to (cr, MARGIN, y);
  pango_cairo_show_layout (cr, layout);
  return height;
}

/* Under a narrow picture, the right title moves aside for the left one. */
static int
place_right_title (const FlCaption *caption, int right_x)
{
  return MARGIN + MAX (right_x, measure_tag (caption->left_title) + ROW_GAP);
}

/* Returns the height. */
static int
draw_strip (cairo_t *cr, const FlCaption *caption, int right_x, int width)
{
  int y = MARGIN;

  if (caption->left_title != NULL) {
    draw_tag_at (cr, MARGIN, y, caption->left_title, TITLE_COLOUR, TITLE_PLATE_COLOUR);
    draw_tag_at (cr, place_right_title (caption, right_x), y, caption->right_title, TITLE_COLOUR,
                 TITLE_PLATE_COLOUR);
    y += FL_LEGEND_HEIGHT + 2 * ROW_GAP;
  }
  if (caption->tag != NULL) {
    draw_tag_at (cr, MARGIN, y, caption->tag, TAG_COLOUR, TAG_PLATE_COLOUR);
    y += FL_LEGEND_HEIGHT + ROW_GAP;
  }
  if (caption->headline != NULL)
    y += draw_paragraph (cr, y, width, caption->headline, TRUE) + ROW_GAP;
  if (caption->details != NULL)
    y += draw_paragraph (cr, y, width, caption->details, FALSE) + ROW_GAP;
  if (caption->legend != NULL) {
    cairo_translate (cr, MARGIN, y);
    fl_legend_draw (cr, caption->legend, FALSE);
    y += FL_LEGEND_HEIGHT + ROW_GAP;
  }
  return y - ROW_GAP + MARGIN;
}

static int
measure_width (const FlCaption *caption, int right_x)
{
  g_autoptr (cairo_t) cr = create_scratch_context ();
  int width = caption->headline != NULL ? MIN_TEXT_WIDTH : 0;

  if (caption->left_title != NULL) {
    int titles_width = place_right_title (caption, right_x) + measure_tag (caption->right_title);

    width = MAX (width, titles_width + MARGIN);
  }
  if (caption->tag != NULL) {
    int tag_width = measure_tag (caption->tag);

    width = MAX (width, tag_width + 2 * MARGIN);
  }
  if (caption->legend != NULL) {
    int legend_width = (int) ceil (fl_legend_draw (cr, caption->legend, FALSE));

    width = MAX (width, legend_width + 2 * MARGIN);
  }
  return width;
}

cairo_surface_t *
fl_caption_add (cairo_surface_t *image, int right_x, const FlCaption *caption)
{
  g_autoptr (cairo_t) scratch = create_scratch_context ();
  int least_width = measure_width (caption, right_x);
  int width = MAX (cairo_image_surface_get_width (image), least_width);
  int top = cairo_image_surface_get_height (image);
  int height = top + draw_strip (scratch, caption, right_x, width);
  cairo_surface_t *captioned = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  g_autoptr (cairo_t) cr = cairo_create (captioned);

  fl_colour_set_source (cr, FL_BACKDROP_COLOUR, 1);
  cairo_paint (cr);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_translate (cr, 0, top);
  draw_strip (cr, caption, right_x, width);
  return captioned;
}

static guint
count_wrong_cells (const FlPicture *picture, const cairo_rectangle_int_t *area)
{
  const guint8 *marks = picture->marks != NULL ? fl_block_data (picture->marks) : NULL;
  guint count = 0;

  for (int y = area->y; marks != NULL && y < area->y + area->height; y++)
    for (int x = area->x; x < area->x + area->width; x++)
      count += marks[(gsize) y * picture->width + x] >= FL_MARK_WRONG;
  return count;
}

void
fl_caption_stamp (cairo_surface_t *image, int x, const FlPicture *picture, const char *text)
{
  cairo_rectangle_int_t best = { STAMP_INSET, STAMP_INSET, measure_tag (text), FL_LEGEND_HEIGHT };
  int right = (int) picture->width - best.width - STAMP_INSET;
  int bottom = (int) picture->height - best.height - STAMP_INSET;
  const int corners[][2] = { { right, STAMP_INSET }, { STAMP_INSET, bottom }, { right, bottom } };
  g_autoptr (cairo_t) cr = cairo_create (image);

  /* It would cover most of the picture. */
  if (right < STAMP_INSET || bottom < best.height)
    return;
  for (guint i = 0; i < G_N_ELEMENTS (corners); i++) {
    cairo_rectangle_int_t area = { corners[i][0], corners[i][1], best.width, best.height };

    if (count_wrong_cells (picture, &area) < count_wrong_cells (picture, &best))
      best = area;
  }
  draw_tag_at (cr, x + best.x, best.y, text, TAG_COLOUR, TAG_PLATE_COLOUR);
}
