#include "fl-table-sheet-draw.h"

#define NOTCH_SIDE 6

/* The table lies on the picture's dark ground in both themes. */
static const GdkRGBA text_colour = { 0.90f, 0.91f, 0.93f, 1 };
static const GdkRGBA heading_colour = { 0.62f, 0.64f, 0.70f, 1 };
static const GdkRGBA faint_colour = { 0.45f, 0.47f, 0.53f, 1 };
static const GdkRGBA rule_colour = { 1, 1, 1, 0.09f };
static const GdkRGBA selection_colour = { 0.47f, 0.68f, 0.93f, 0.25f };
static const GdkRGBA cursor_colour = { 0.47f, 0.68f, 0.93f, 1 };
static const GdkRGBA grade_text_colours[] = {
  [FL_GRADE_ROUNDING] = { 0.45f, 0.87f, 0.84f, 1 },
  [FL_GRADE_WRONG] = { 1, 0.80f, 0.96f, 1 },
};
static const GdkRGBA wrong_ground_colour = { 0.84f, 0.09f, 0.71f, 0.42f };
static const GdkRGBA disputed_colour = { 0.38f, 0.69f, 1, 1 };

/* Only for a place that is in sight or next to one: a float would not hold the others exactly. */
static graphene_rect_t
get_box (const FlTableSheet *self, FlTablePlace place)
{
  const FlTableGeometry *geometry = &self->geometry;
  double x = geometry->left + (double) place.column * geometry->column_width - self->scroll_x;
  double y = geometry->top + (double) place.row * geometry->row_height - self->scroll_y;

  return GRAPHENE_RECT_INIT (x, y, geometry->column_width, geometry->row_height);
}

static graphene_rect_t
get_side_box (const FlTableSheet *self, FlTablePlace place, guint position)
{
  graphene_rect_t box = get_box (self, place);

  box.size.width /= (float) self->look.sides.count;
  box.origin.x += (float) position * box.size.width;
  return box;
}

static void
draw_text (FlTableSheet *self, GtkSnapshot *snapshot, const char *text, graphene_rect_t box,
           const GdkRGBA *colour)
{
  fl_text_cache_draw (self->texts, snapshot, text,
                      box.origin.x + box.size.width -
                          FL_TABLE_PADDING_CHARACTERS * self->digit.width,
                      box.origin.y + (box.size.height - self->digit.height) / 2, colour);
}

/* What is left of such a number must not be read as the whole. */
static gboolean
is_cut_off (const FlTableSheet *self, const char *text, graphene_rect_t box)
{
  double right = box.origin.x + box.size.width - FL_TABLE_PADDING_CHARACTERS * self->digit.width;
  double left = right - (double) g_utf8_strlen (text, -1) * self->digit.width;

  return left < self->geometry.left || right > self->width;
}

/* A triangle in the top right corner. */
static void
draw_notch (GtkSnapshot *snapshot, graphene_rect_t box, const GdkRGBA *colour)
{
  float left = box.origin.x + box.size.width - NOTCH_SIDE - 2;
  float top = box.origin.y + 2;
  GskColorStop stops[] = { { 0.46f, *colour }, { 0.54f, *colour } };

  stops[0].color.alpha = 0;
  gtk_snapshot_append_linear_gradient (
      snapshot, &GRAPHENE_RECT_INIT (left, top, NOTCH_SIDE, NOTCH_SIDE),
      &GRAPHENE_POINT_INIT (left, top + NOTCH_SIDE), &GRAPHENE_POINT_INIT (left + NOTCH_SIDE, top),
      stops, G_N_ELEMENTS (stops));
}

static void
draw_entry (FlTableSheet *self, GtkSnapshot *snapshot, const FlTableEntry *entry)
{
  graphene_rect_t box = get_side_box (self, entry->place, entry->position);
  const GdkRGBA *colour = entry->is_faint ? &faint_colour : &text_colour;

  if (entry->mark == FL_GRADE_WRONG)
    gtk_snapshot_append_color (snapshot, &wrong_ground_colour, &box);
  if (entry->is_reached || entry->is_disputed)
    draw_notch (snapshot, box, entry->is_reached ? &text_colour : &disputed_colour);
  if (entry->mark != FL_GRADE_IDENTICAL)
    colour = &grade_text_colours[entry->mark];
  if (is_cut_off (self, entry->text, box))
    colour = &faint_colour;
  draw_text (self, snapshot, entry->text, box, colour);
}

static void
draw_selection (FlTableSheet *self, GtkSnapshot *snapshot, FlTablePlace cursor, FlTablePlace anchor)
{
  FlTablePlace first = { MAX (MIN (cursor.row, anchor.row), self->first.row),
                         MAX (MIN (cursor.column, anchor.column), self->first.column) };
  FlTablePlace last = { MIN (MAX (cursor.row, anchor.row), self->last.row),
                        MIN (MAX (cursor.column, anchor.column), self->last.column) };
  const GdkRGBA *edge = gtk_widget_has_focus (self->widget) ? &cursor_colour : &text_colour;
  graphene_rect_t box = get_box (self, first);
  graphene_rect_t last_box = get_box (self, last);
  GskRoundedRect outline;

  if (first.row > last.row || first.column > last.column)
    return;
  graphene_rect_union (&box, &last_box, &box);
  gtk_snapshot_append_color (snapshot, &selection_colour, &box);
  if (cursor.row < first.row || cursor.row > last.row)
    return;
  box = get_box (self, cursor);
  gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&outline, &box, 3),
                              (float[]){ 2, 2, 2, 2 }, (GdkRGBA[]){ *edge, *edge, *edge, *edge });
}

/* Takes over @name. */
static void
draw_heading (FlTableSheet *self, GtkSnapshot *snapshot, char *name, graphene_rect_t box,
              gboolean is_current)
{
  g_autofree char *shortened = fl_table_heading_shorten (name);

  draw_text (self, snapshot, shortened, box, is_current ? &cursor_colour : &heading_colour);
}

/* @area is that of the entries, like in the next function. */
static void
draw_rows (FlTableSheet *self, GtkSnapshot *snapshot, graphene_rect_t area, gint64 current)
{
  gint64 rows_in_cell = self->table.is_stacked ? self->table.components : 1;

  area.origin.x -= (float) self->corner_width;
  area.size.width += (float) self->corner_width;
  gtk_snapshot_push_clip (snapshot, &area);
  for (gint64 row = self->first.row; row <= self->last.row; row++) {
    graphene_rect_t box = get_box (self, (FlTablePlace){ .row = row });

    box.origin.x = area.origin.x;
    box.size.width = (float) self->corner_width;
    draw_heading (self, snapshot, fl_table_name_row (&self->table, row), box, row == current);
    if (rows_in_cell > 1 && row % rows_in_cell == 0 && row > 0)
      gtk_snapshot_append_color (
          snapshot, &rule_colour,
          &GRAPHENE_RECT_INIT (area.origin.x, box.origin.y, area.size.width, 1));
  }
  gtk_snapshot_pop (snapshot);
}

static void
draw_columns (FlTableSheet *self, GtkSnapshot *snapshot, graphene_rect_t area, gint64 current)
{
  float row_height = (float) self->geometry.row_height;
  float top = area.origin.y - (float) (self->names_columns + self->names_sides) * row_height;
  float height = area.origin.y + area.size.height - top;

  gtk_snapshot_push_clip (snapshot,
                          &GRAPHENE_RECT_INIT (area.origin.x, top, area.size.width, height));
  for (gint64 column = self->first.column; column <= self->last.column; column++) {
    FlTablePlace place = { .row = self->first.row, .column = column };
    graphene_rect_t box = get_box (self, place);

    box.origin.y = top;
    if (self->names_columns)
      draw_heading (self, snapshot, fl_table_name_column (&self->table, column), box,
                    column == current);
    if (self->look.sides.count > 1 && column > 0)
      gtk_snapshot_append_color (snapshot, &rule_colour,
                                 &GRAPHENE_RECT_INIT (box.origin.x, top, 1, height));
    for (guint i = 0; self->names_sides && i < self->look.sides.count; i++) {
      box = get_side_box (self, place, i);
      box.origin.y = area.origin.y - row_height;
      draw_text (self, snapshot, fl_table_sheet_name_side (self, i), box, &heading_colour);
    }
  }
  gtk_snapshot_pop (snapshot);
}

static void
draw_corner (FlTableSheet *self, GtkSnapshot *snapshot, graphene_rect_t area)
{
  g_autofree char *name = fl_table_sheet_name_corner (self);
  graphene_rect_t box = GRAPHENE_RECT_INIT (area.origin.x - self->corner_width,
                                            area.origin.y - self->geometry.row_height,
                                            self->corner_width, self->geometry.row_height);

  draw_text (self, snapshot, name, box, &text_colour);
  gtk_snapshot_append_color (
      snapshot, &rule_colour,
      &GRAPHENE_RECT_INIT (box.origin.x, area.origin.y - 1, box.size.width + area.size.width, 1));
  gtk_snapshot_append_color (
      snapshot, &rule_colour,
      &GRAPHENE_RECT_INIT (area.origin.x - 1, area.origin.y, 1, area.size.height));
}

void
fl_table_sheet_draw (FlTableSheet *self, GtkSnapshot *snapshot, const FlTablePlace *cursor,
                     const FlTablePlace *anchor)
{
  graphene_rect_t last = get_box (self, self->last);
  graphene_rect_t area = GRAPHENE_RECT_INIT (self->geometry.left, self->geometry.top, 0, 0);

  area.size.width = MAX (last.origin.x + last.size.width - area.origin.x, 0);
  area.size.height = MAX (last.origin.y + last.size.height - area.origin.y, 0);

  gtk_snapshot_push_clip (snapshot, &area);
  for (guint i = 0; i < self->entries->len; i++)
    draw_entry (self, snapshot, &g_array_index (self->entries, FlTableEntry, i));
  if (cursor != NULL)
    draw_selection (self, snapshot, *cursor, *anchor);
  gtk_snapshot_pop (snapshot);

  draw_rows (self, snapshot, area, cursor != NULL ? cursor->row : -1);
  draw_columns (self, snapshot, area, cursor != NULL ? cursor->column : -1);
  draw_corner (self, snapshot, area);
  fl_text_cache_end_frame (self->texts);
}
