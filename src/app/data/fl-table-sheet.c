#include "fl-table-sheet.h"

#include "fl-abridge.h"
#include "fl-text-cache.h"

#include <glib/gi18n.h>
#include <math.h>

#define PADDING_CHARACTERS 1
#define ROW_HEIGHT_LINES 1.4
#define MOST_HEADING_CHARACTERS 24
#define MOST_CORNER_CHARACTERS 12
#define MOST_WRAPPED_COLUMNS 16
#define SAMPLED_VALUES 127
#define UNWRITTEN_TEXT "–"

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

typedef struct {
  char text[FL_ENTRY_SIZE];
  FlTablePlace place;
  guint position; /* Among the sides. */
  FlGrade mark;
  const GdkRGBA *bar; /* At its left edge, or NULL. */
  gboolean is_faint;
} Entry;

struct _FlTableSheet {
  GtkWidget *widget;
  FlTextCache *texts;
  double font_scale;
  graphene_size_t digit;
  glong value_characters; /* Of the widest value so far; 0 before the first. */

  const FlFrame *frame;
  FlTable table;
  FlTableLook look;
  FlTableGeometry geometry;
  gboolean names_columns;
  gboolean names_sides;
  double corner_width;

  /* What is in sight. */
  int width;
  int height;
  double scroll_x;
  double scroll_y;
  FlTablePlace first;
  FlTablePlace last;
  GArray *entries; /* Entry */
};

FlTableSheet *
fl_table_sheet_new (GtkWidget *widget)
{
  FlTableSheet *self = g_new0 (FlTableSheet, 1);

  self->widget = widget;
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  return self;
}

void
fl_table_sheet_free (FlTableSheet *self)
{
  g_clear_pointer (&self->texts, fl_text_cache_free);
  g_array_unref (self->entries);
  g_free (self);
}

void
fl_table_sheet_forget_widths (FlTableSheet *self)
{
  self->value_characters = 0;
}

void
fl_table_sheet_forget_font (FlTableSheet *self)
{
  self->font_scale = 0;
}

static const char *
name_side (const FlTableSheet *self, guint position)
{
  static const char *const names[] = { N_ ("Device"), N_ ("CPU"), N_ ("Difference") };

  return self->look.is_compared ? _ (names[self->look.sides.sides[position]]) : _ ("Value");
}

static Entry
make_entry (const FlTableSheet *self, const FlCell *cell, guint position)
{
  FlSide side = self->look.sides.sides[position];
  FlGrade grade = fl_cell_get_grade (cell);
  gboolean is_unwritten = fl_cell_shows_poison (cell, side != FL_SIDE_CPU);
  Entry entry = { .position = position };

  if (self->look.marks && side != FL_SIDE_CPU)
    entry.mark = grade;
  if (self->look.marks && position == 0 && fl_cell_is_reached (cell, self->frame))
    entry.bar = &text_colour;
  else if (self->look.marks && position == 0 && fl_cell_is_disputed (cell, self->frame))
    entry.bar = &disputed_colour;
  entry.is_faint = is_unwritten || (side == FL_SIDE_DIFFERENCE && grade == FL_GRADE_IDENTICAL);
  if (is_unwritten)
    g_strlcpy (entry.text, UNWRITTEN_TEXT, sizeof entry.text);
  else
    fl_table_format (cell, side, entry.text);
  return entry;
}

/* So that the columns seldom have to grow while the user scrolls. */
static void
sample_widths (FlTableSheet *self, const FlCheck *check)
{
  guint components = fl_buffer_count_used_components (check->diff.buffer);
  gsize values = fl_buffer_cells (check->diff.buffer) * components;

  for (gsize i = 0; i < values; i += (values / SAMPLED_VALUES) | 1) {
    FlCell cell = { .check = check, .index = i / components, .channel = i % components };
    Entry entry = make_entry (self, &cell, 0);

    self->value_characters = MAX (self->value_characters, g_utf8_strlen (entry.text, -1));
  }
}

/* Takes over @name. */
static char *
shorten (char *name, glong most_characters)
{
  g_autofree char *whole = name;

  return fl_abridge (whole, most_characters);
}

static glong
count_characters (char *name, glong most_characters)
{
  g_autofree char *shortened = shorten (name, most_characters);

  return g_utf8_strlen (shortened, -1);
}

static char *
name_corner (const FlTableSheet *self)
{
  return fl_text_to_line (self->table.check->diff.buffer->role);
}

static double
get_padded_width (const FlTableSheet *self, glong characters)
{
  return ceil ((double) (characters + 2L * PADDING_CHARACTERS) * self->digit.width);
}

/* The longest names are those of the components, and of the last cell. */
static void
measure_columns (FlTableSheet *self)
{
  const FlTable *table = &self->table;
  gint64 named_rows = table->is_stacked ? table->components : 1;
  gint64 named_columns = table->is_stacked ? 1 : table->columns;
  glong row_name = count_characters (name_corner (self), MOST_CORNER_CHARACTERS);
  glong column_name = 0;
  glong side = self->value_characters;

  for (gint64 row = table->rows - named_rows; row < table->rows; row++)
    row_name =
        MAX (count_characters (fl_table_name_row (table, row), MOST_HEADING_CHARACTERS), row_name);
  for (gint64 column = table->columns - named_columns; column < table->columns; column++)
    column_name =
        MAX (count_characters (fl_table_name_column (table, column), MOST_HEADING_CHARACTERS),
             column_name);

  self->names_columns = column_name > 0;
  self->names_sides = self->look.sides.count > 1 || !self->names_columns;
  for (guint i = 0; self->names_sides && i < self->look.sides.count; i++)
    side = MAX (side, g_utf8_strlen (name_side (self, i), -1));
  self->corner_width = get_padded_width (self, row_name);
  self->geometry.column_width = MAX (self->look.sides.count * get_padded_width (self, side),
                                     get_padded_width (self, column_name));
}

static void
set_font_scale (FlTableSheet *self, double scale)
{
  if (scale == self->font_scale)
    return;
  self->font_scale = scale;
  g_clear_pointer (&self->texts, fl_text_cache_free);
  self->texts = fl_text_cache_new (self->widget, scale);
  self->digit = fl_text_cache_measure (self->texts);
}

/* Returns whether all of it is in sight. It is then in the middle, as a picture would be. */
static gboolean
lay_out_at_scale (FlTableSheet *self, const FlCheck *check, double scale)
{
  FlTableGeometry *geometry = &self->geometry;
  guint most_across = MOST_WRAPPED_COLUMNS;
  double spare_width;
  double spare_height;

  set_font_scale (self, scale);
  do {
    self->table = fl_table_lay_out (check, most_across);
    measure_columns (self);
    spare_width =
        self->width - self->corner_width - (double) self->table.columns * geometry->column_width;
    most_across /= 2;
  } while (spare_width < 0 && most_across > 0 && self->table.components == 1);

  geometry->row_height = round (ROW_HEIGHT_LINES * self->digit.height);
  geometry->left = self->corner_width + floor (MAX (spare_width, 0) / 2);
  geometry->top = (self->names_columns + self->names_sides) * geometry->row_height;
  spare_height = self->height - geometry->top - (double) self->table.rows * geometry->row_height;
  if (spare_width < 0 || spare_height < 0)
    return FALSE;
  geometry->top += floor (spare_height / 2);
  return TRUE;
}

void
fl_table_sheet_lay_out (FlTableSheet *self, const FlFrame *frame, const FlCheck *check,
                        const FlTableLook *look, int width, int height)
{
  gsize values = fl_buffer_count_values (check->diff.buffer);

  self->frame = frame;
  self->look = *look;
  self->width = width;
  self->height = height;
  if (self->value_characters == 0)
    sample_widths (self, check);
  /* A few numbers are written large. */
  if (values <= 4 && lay_out_at_scale (self, check, 1.9))
    return;
  if (values <= 32 && lay_out_at_scale (self, check, 1.3))
    return;
  lay_out_at_scale (self, check, 1);
}

FlTablePlace
fl_table_sheet_pick (FlTableSheet *self, double x, double y)
{
  const FlTableGeometry *geometry = &self->geometry;
  double row = floor ((y - geometry->top + self->scroll_y) / geometry->row_height);
  double column = floor ((x - geometry->left + self->scroll_x) / geometry->column_width);

  return (FlTablePlace){ .row = CLAMP ((gint64) row, 0, self->table.rows - 1),
                         .column = CLAMP ((gint64) column, 0, self->table.columns - 1) };
}

gboolean
fl_table_sheet_fill (FlTableSheet *self, double scroll_x, double scroll_y)
{
  glong characters_before = self->value_characters;

  self->scroll_x = round (scroll_x);
  self->scroll_y = round (scroll_y);
  self->first = fl_table_sheet_pick (self, self->geometry.left, self->geometry.top);
  self->last = fl_table_sheet_pick (self, self->width, self->height);
  g_array_set_size (self->entries, 0);
  for (FlTablePlace place = self->first; place.row <= self->last.row; place.row++) {
    for (place.column = self->first.column; place.column <= self->last.column; place.column++) {
      FlCell cell = fl_table_get_cell (&self->table, place);

      for (guint i = 0; cell.check != NULL && i < self->look.sides.count; i++) {
        Entry entry = make_entry (self, &cell, i);

        entry.place = place;
        self->value_characters = MAX (self->value_characters, g_utf8_strlen (entry.text, -1));
        g_array_append_val (self->entries, entry);
      }
    }
  }
  return self->value_characters == characters_before;
}

const FlTable *
fl_table_sheet_get_table (FlTableSheet *self)
{
  return &self->table;
}

const FlTableGeometry *
fl_table_sheet_get_geometry (FlTableSheet *self)
{
  return &self->geometry;
}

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
                      box.origin.x + box.size.width - PADDING_CHARACTERS * self->digit.width,
                      box.origin.y + (box.size.height - self->digit.height) / 2, colour);
}

static void
draw_entry (FlTableSheet *self, GtkSnapshot *snapshot, const Entry *entry)
{
  graphene_rect_t box = get_side_box (self, entry->place, entry->position);
  const GdkRGBA *colour = entry->is_faint ? &faint_colour : &text_colour;

  if (entry->mark == FL_GRADE_WRONG)
    gtk_snapshot_append_color (snapshot, &wrong_ground_colour, &box);
  if (entry->bar != NULL)
    gtk_snapshot_append_color (
        snapshot, entry->bar,
        &GRAPHENE_RECT_INIT (box.origin.x + 2, box.origin.y + 3, 2, box.size.height - 6));
  if (entry->mark != FL_GRADE_IDENTICAL)
    colour = &grade_text_colours[entry->mark];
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
  g_autofree char *shortened = shorten (name, MOST_HEADING_CHARACTERS);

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
      draw_text (self, snapshot, name_side (self, i), box, &heading_colour);
    }
  }
  gtk_snapshot_pop (snapshot);
}

static void
draw_corner (FlTableSheet *self, GtkSnapshot *snapshot, graphene_rect_t area)
{
  g_autofree char *name = shorten (name_corner (self), MOST_CORNER_CHARACTERS);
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
    draw_entry (self, snapshot, &g_array_index (self->entries, Entry, i));
  if (cursor != NULL)
    draw_selection (self, snapshot, *cursor, *anchor);
  gtk_snapshot_pop (snapshot);

  draw_rows (self, snapshot, area, cursor != NULL ? cursor->row : -1);
  draw_columns (self, snapshot, area, cursor != NULL ? cursor->column : -1);
  draw_corner (self, snapshot, area);
  fl_text_cache_end_frame (self->texts);
}
