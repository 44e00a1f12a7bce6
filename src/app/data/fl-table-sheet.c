#include "fl-table-sheet.h"

#include "fl-abridge.h"
#include "fl-buffer-frame.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROW_HEIGHT_LINES 1.4
#define MOST_HEADING_CHARACTERS 24
#define MOST_CORNER_CHARACTERS 12
#define MOST_WRAPPED_COLUMNS 16
#define SAMPLED_VALUES 127
#define UNWRITTEN_TEXT "–"

/* Beside no more values than this there is room for the CPU's, even in the overlay. */
#define MOST_VALUES_WITH_BOTH 64

/* A few numbers are written large, if they then fit. */
static const struct {
  gsize most_values;
  double scale;
} large_fonts[] = { { 4, 1.9 }, { 32, 1.3 } };

FlTableLook
fl_table_look_choose (const FlFrame *frame, const FlDiff *diff, FlView view)
{
  gboolean is_compared = fl_frame_is_compared (frame);
  gboolean few_differ =
      diff->grades != NULL && fl_buffer_count_values (diff->buffer) <= MOST_VALUES_WITH_BOTH;
  FlTableLook look = { .sides = { 1, { FL_SIDE_DEVICE } },
                       .is_compared = is_compared,
                       .marks = view != FL_VIEW_DEVICE && view != FL_VIEW_CPU };

  if (!is_compared)
    return look;
  if (view == FL_VIEW_SPLIT || (view == FL_VIEW_OVERLAY && few_differ))
    look.sides = (FlSides){ 2, { FL_SIDE_DEVICE, FL_SIDE_CPU } };
  else if (view == FL_VIEW_CPU)
    look.sides.sides[0] = FL_SIDE_CPU;
  else if (view == FL_VIEW_DIFF)
    look.sides.sides[0] = FL_SIDE_DIFFERENCE;
  return look;
}

FlTableSheet *
fl_table_sheet_new (GtkWidget *widget)
{
  FlTableSheet *self = g_new0 (FlTableSheet, 1);

  self->widget = widget;
  self->entries = g_array_new (FALSE, FALSE, sizeof (FlTableEntry));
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

const char *
fl_table_sheet_name_side (const FlTableSheet *self, guint position)
{
  static const char *const names[] = { N_ ("Device"), N_ ("CPU"), N_ ("Difference") };

  return self->look.is_compared ? _ (names[self->look.sides.sides[position]]) : _ ("Value");
}

static FlTableEntry
make_entry (const FlTableSheet *self, const FlCell *cell, guint position)
{
  FlSide side = self->look.sides.sides[position];
  FlGrade grade = fl_cell_get_grade (cell);
  gboolean is_unwritten = fl_cell_shows_poison (cell, side != FL_SIDE_CPU);
  FlTableEntry entry = { .position = position };

  if (self->look.marks && side != FL_SIDE_CPU)
    entry.mark = grade;
  if (self->look.marks && position == 0) {
    entry.is_reached = fl_cell_is_reached (cell, self->frame);
    entry.is_disputed = fl_cell_is_disputed (cell, self->frame);
  }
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
    FlTableEntry entry = make_entry (self, &cell, 0);

    self->value_characters = MAX (self->value_characters, g_utf8_strlen (entry.text, -1));
  }
}

char *
fl_table_sheet_name_corner (const FlTableSheet *self)
{
  g_autofree char *name = fl_text_to_line (self->table.check->diff.buffer->role);

  return fl_abridge (name, MOST_CORNER_CHARACTERS);
}

char *
fl_table_heading_shorten (char *name)
{
  g_autofree char *whole = name;

  return fl_abridge (whole, MOST_HEADING_CHARACTERS);
}

/* Takes over @name. */
static glong
count_characters (char *name)
{
  g_autofree char *shortened = fl_table_heading_shorten (name);

  return g_utf8_strlen (shortened, -1);
}

static double
get_padded_width (const FlTableSheet *self, glong characters)
{
  return ceil ((double) (characters + 2L * FL_TABLE_PADDING_CHARACTERS) * self->digit.width);
}

/* The longest names are those of the components, and of the last cell. */
static void
measure_columns (FlTableSheet *self)
{
  const FlTable *table = &self->table;
  gint64 named_rows = table->is_stacked ? table->components : 1;
  gint64 named_columns = table->is_stacked ? 1 : table->columns;
  glong row_name = count_characters (fl_table_sheet_name_corner (self));
  glong column_name = 0;
  glong side = self->value_characters;

  for (gint64 row = table->rows - named_rows; row < table->rows; row++)
    row_name = MAX (count_characters (fl_table_name_row (table, row)), row_name);
  for (gint64 column = table->columns - named_columns; column < table->columns; column++)
    column_name = MAX (count_characters (fl_table_name_column (table, column)), column_name);

  self->names_columns = column_name > 0;
  self->names_sides = self->look.sides.count > 1 || !self->names_columns;
  for (guint i = 0; self->names_sides && i < self->look.sides.count; i++)
    side = MAX (side, g_utf8_strlen (fl_table_sheet_name_side (self, i), -1));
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
  for (guint i = 0; i < G_N_ELEMENTS (large_fonts); i++)
    if (values <= large_fonts[i].most_values &&
        lay_out_at_scale (self, check, large_fonts[i].scale))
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
        FlTableEntry entry = make_entry (self, &cell, i);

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
