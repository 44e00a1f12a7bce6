#include "fl-guides.h"

#include "fl-legend.h"
#include "fl-palette.h"
#include "fl-parallel.h"
#include "fl-pool.h"

#include <math.h>

#define MIN_GAP_ZOOM 4
#define MIN_NUMBER_ZOOM 46
#define MIN_GROUP_SPACING 4
#define PROFILE_GAP 4
#define LABEL_INSET 6

typedef struct {
  guint first;
  guint end;
} Range;

static Range
visible_range (int origin, int pixels, double zoom, guint cells)
{
  return (Range){ (guint) CLAMP (floor (-origin / zoom), 0, cells),
                  (guint) CLAMP (ceil ((pixels - origin) / zoom), 0, cells) };
}

static Range
visible_columns (const FlGuides *self)
{
  return visible_range (self->viewport.left, self->viewport.width, self->viewport.zoom,
                        self->picture->width);
}

static Range
visible_rows (const FlGuides *self)
{
  return visible_range (self->viewport.top, self->viewport.height, self->viewport.zoom,
                        self->picture->height);
}

static double
to_x (const FlGuides *self, guint column)
{
  return self->viewport.left + ceil (column * self->viewport.zoom - 0.5);
}

static double
to_y (const FlGuides *self, guint row)
{
  return self->viewport.top + ceil (row * self->viewport.zoom - 0.5);
}

/* Adds a line before every @step_x-th column and every @step_y-th row; 0 for none. */
static void
add_grid (const FlGuides *self, guint step_x, guint step_y)
{
  Range columns = visible_columns (self), rows = visible_rows (self);
  double left = to_x (self, columns.first), top = to_y (self, rows.first);

  for (guint x = MAX (columns.first, 1); step_x > 0 && x < columns.end; x++)
    if (x % step_x == 0)
      cairo_rectangle (self->cr, to_x (self, x), top, self->scale_factor,
                       to_y (self, rows.end) - top);
  for (guint y = MAX (rows.first, 1); step_y > 0 && y < rows.end; y++)
    if (y % step_y == 0)
      cairo_rectangle (self->cr, left, to_y (self, y), to_x (self, columns.end) - left,
                       self->scale_factor);
}

void
fl_guides_draw_gaps (const FlGuides *self)
{
  if (self->viewport.zoom < MIN_GAP_ZOOM * self->scale_factor)
    return;
  add_grid (self, 1, 1);
  fl_colour_set_source (self->cr, FL_BACKDROP_COLOUR, 1);
  cairo_fill (self->cr);
}

/* Where ids run along the rows, a group may begin anywhere in one. */
static void
add_linear_borders (const FlGuides *self, gsize items, guint group)
{
  Range rows = visible_rows (self);
  gsize width = self->picture->width;

  for (guint y = rows.first; y < rows.end; y += MAX ((guint) (1 / self->viewport.zoom), 1))
    for (gsize x = 0; x < width;) {
      gsize id = (y * width + x) % items;

      if (id % group == 0 && x > 0)
        cairo_rectangle (self->cr, to_x (self, x), to_y (self, y), self->scale_factor,
                         MAX (to_y (self, y + 1) - to_y (self, y), 1));
      x += MIN (group - id % group, items - id);
    }
}

void
fl_guides_draw_groups (const FlGuides *self, const FlOwners *owners)
{
  guint group = owners->group_size[0];

  if (owners->kind == FL_OWNER_UNKNOWN || group * self->viewport.zoom < MIN_GROUP_SPACING)
    return;
  if (owners->kind == FL_OWNER_CELL || owners->kind == FL_OWNER_MODULO)
    add_linear_borders (self, owners->kind == FL_OWNER_MODULO ? owners->items : G_MAXSIZE, group);
  else
    add_grid (self, owners->kind == FL_OWNER_ROW ? 0 : group,
              owners->kind == FL_OWNER_ROW ? group : owners->group_size[1]);
  fl_colour_set_source (self->cr, 0xffffff, 0.55);
  cairo_fill (self->cr);
}

/* Cairo's own text calls: Pango would take too long over some hundreds of numbers. */
static void
draw_number (const FlGuides *self, const char *text, double x, double y, double size,
             guint32 colour)
{
  cairo_text_extents_t extents;

  size = MIN (size, self->viewport.zoom * 1.5 / (double) strlen (text));
  cairo_set_font_size (self->cr, floor (size));
  cairo_text_extents (self->cr, text, &extents);
  cairo_move_to (self->cr, round (x - extents.x_advance / 2), round (y + size * 0.36));
  fl_colour_set_source (self->cr, colour, 1);
  cairo_show_text (self->cr, text);
}

/* Black or white, whichever stands out from what has been drawn there. */
static guint32
choose_ink (const FlGuides *self, double x, double y)
{
  cairo_surface_t *target = cairo_get_target (self->cr);
  const guint8 *pixel;

  cairo_user_to_device (self->cr, &x, &y);
  pixel = cairo_image_surface_get_data (target) +
          (gsize) CLAMP (y, 0, cairo_image_surface_get_height (target) - 1) *
              cairo_image_surface_get_stride (target) +
          (gsize) CLAMP (x, 0, cairo_image_surface_get_width (target) - 1) * 4;
  return 3 * pixel[2] + 6 * pixel[1] + pixel[0] > 1150 ? 0x0c0d12 : 0xffffff;
}

void
fl_guides_draw_numbers (const FlGuides *self, FlNumberFunc number, gpointer data)
{
  Range columns = visible_columns (self), rows = visible_rows (self);
  double zoom = self->viewport.zoom, size = MIN (zoom / 4, 26.0 * self->scale_factor);

  if (zoom < MIN_NUMBER_ZOOM * self->scale_factor)
    return;
  fl_guides_draw_gaps (self);
  cairo_select_font_face (self->cr, "Cantarell", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  for (guint y = rows.first; y < rows.end; y++)
    for (guint x = columns.first; x < columns.end; x++) {
      char value[FL_NUMBER_SIZE] = "", other[FL_NUMBER_SIZE] = "";
      double centre_x = to_x (self, x) + zoom / 2, centre_y = to_y (self, y) + zoom / 2;
      guint32 ink = choose_ink (self, centre_x, centre_y);

      number (x, y, value, other, data);
      draw_number (self, value, centre_x, centre_y - (*other != '\0' ? size * 0.6 : 0), size, ink);
      if (*other != '\0')
        draw_number (self, other, centre_x, centre_y + size * 0.7, size * 0.8, ink);
    }
}

/* Lines that share a pixel show the worst of them, and even one cell makes a visible bar. */
static void
add_profile (const FlGuides *self, const guint *counts, gboolean of_columns, double base)
{
  Range range = of_columns ? visible_columns (self) : visible_rows (self);
  double room = (FL_PROFILE_MARGIN - 2 * PROFILE_GAP) * self->scale_factor;
  double (*to_screen) (const FlGuides *, guint) = of_columns ? to_x : to_y;
  guint most = 1;

  for (guint i = range.first; i < range.end; i++)
    most = MAX (most, counts[i]);
  for (guint i = range.first; i < range.end; i++) {
    double start = to_screen (self, i);
    double breadth = MAX (to_screen (self, i + 1) - start, 1);
    guint count = counts[i];
    double length;

    while (i + 1 < range.end && to_screen (self, i + 1) == start) {
      i++;
      count = MAX (count, counts[i]);
    }
    length = ceil (MAX (room * count / most, 2));
    if (count > 0 && of_columns)
      cairo_rectangle (self->cr, start, base - length, breadth, length);
    else if (count > 0)
      cairo_rectangle (self->cr, base - length, start, length, breadth);
  }
}

/* Returns how many marks of a row are wrong, and adds each to its column. */
FL_VECTORISED static guint
count_wrong (const guint8 *marks, gsize width, guint *restrict in_column)
{
  guint count = 0;

  for (gsize x = 0; x < width; x++) {
    in_column[x] += marks[x] >= FL_MARK_WRONG;
    count += marks[x] >= FL_MARK_WRONG;
  }
  return count;
}

void
fl_guides_draw_profiles (const FlGuides *self)
{
  const FlPicture *picture = self->picture;
  g_autofree guint *in_column = NULL, *in_row = NULL;
  double margin = FL_PROFILE_MARGIN * self->scale_factor, gap = PROFILE_GAP * self->scale_factor;
  double left = MAX (self->viewport.left, margin), top = MAX (self->viewport.top, margin);

  if (!picture->has_wrong)
    return;
  in_column = g_new0 (guint, picture->width);
  in_row = g_new0 (guint, picture->height);
  for (gsize y = 0; y < picture->height; y++)
    in_row[y] = count_wrong ((const guint8 *) fl_block_data (picture->marks) + y * picture->width,
                             picture->width, in_column);

  /* Zoomed in, the picture reaches under them. */
  cairo_rectangle (self->cr, 0, 0, self->viewport.width, self->viewport.top < margin ? margin : 0);
  cairo_rectangle (self->cr, 0, 0, self->viewport.left < margin ? margin : 0,
                   self->viewport.height);
  fl_colour_set_source (self->cr, FL_BACKDROP_COLOUR, 0.9);
  cairo_fill (self->cr);

  add_profile (self, in_column, TRUE, top - gap);
  add_profile (self, in_row, FALSE, left - gap);
  fl_colour_set_source (self->cr, fl_picture_get_mark_colours (picture)[FL_MARK_WRONG], 0.6);
  cairo_fill (self->cr);
}

void
fl_guides_draw_selection (const FlGuides *self, guint x, guint y)
{
  double cell = MAX (to_x (self, x + 1) - to_x (self, x), 1);
  double outset = MAX (round ((11 * self->scale_factor - cell) / 2), self->scale_factor);

  cairo_rectangle (self->cr, to_x (self, x) - outset, to_y (self, y) - outset, cell + 2 * outset,
                   MAX (to_y (self, y + 1) - to_y (self, y), 1) + 2 * outset);
  cairo_set_line_width (self->cr, 4 * self->scale_factor);
  fl_colour_set_source (self->cr, 0, 0.7);
  cairo_stroke_preserve (self->cr);
  cairo_set_line_width (self->cr, 2 * self->scale_factor);
  fl_colour_set_source (self->cr, 0xffffff, 1);
  cairo_stroke (self->cr);
}

void
fl_guides_draw_label (const FlGuides *self, guint x, guint y, const char *text)
{
  double inset = LABEL_INSET * self->scale_factor;
  double lowest =
      to_y (self, self->picture->height) - inset - FL_LEGEND_HEIGHT * self->scale_factor;

  cairo_save (self->cr);
  cairo_translate (self->cr, (x == 0 ? MAX (to_x (self, 0), 0) : to_x (self, x)) + inset,
                   MIN (to_y (self, y) + inset, lowest));
  cairo_scale (self->cr, self->scale_factor, self->scale_factor);
  fl_tag_draw (self->cr, text, 0xf2f3f7, 0x2a2c36);
  cairo_restore (self->cr);
}
