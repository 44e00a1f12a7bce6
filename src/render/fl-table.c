#include "fl-table.h"

#include "fl-buffer-frame.h"

#include <glib/gi18n.h>
#include <math.h>

/* A cell with more components than this gets a row of its own. */
#define MOST_STACKED 4

/* A row of single numbers is not wrapped to fewer rows than this. */
#define LEAST_WRAPPED_ROWS 8

const FlCheck *
fl_table_choose_check (const FlFrame *frame, const FlCell *selected)
{
  const FlCheck *main_check = fl_frame_get_main_check (frame);

  if (selected->check != NULL)
    return selected->check;
  return main_check->diff.cells_wrong > 0 ? main_check : fl_frame_find_worst_check (frame);
}

static guint
find_grid_width (const FlBuffer *buffer)
{
  if (buffer->height > 1)
    return buffer->width > 1 ? buffer->width : 0;
  return buffer->row_cells < buffer->width ? buffer->row_cells : 0;
}

/* A power of two, so that whatever repeats with the work-groups lines up. */
static guint
choose_wrapping (gsize cells, guint most_across)
{
  guint across = 1;

  while (2 * across <= most_across && (gsize) 2 * across * LEAST_WRAPPED_ROWS <= cells)
    across *= 2;
  return across;
}

FlTable
fl_table_lay_out (const FlCheck *check, guint most_across)
{
  const FlBuffer *buffer = check->diff.buffer;
  gsize cells = fl_buffer_cells (buffer);
  FlTable self = { .check = check,
                   .components = fl_buffer_count_used_components (buffer),
                   .cells_across = 1,
                   .grid_width = find_grid_width (buffer) };
  gboolean is_pixel = buffer->fields == NULL && self.components <= MOST_STACKED;

  if (is_pixel && self.grid_width > 0)
    self.cells_across = self.grid_width;
  else if (is_pixel && self.components == 1)
    self.cells_across = choose_wrapping (cells, most_across);
  self.is_stacked = self.cells_across > 1 || cells == 1;

  self.rows = (gint64) ((cells + self.cells_across - 1) / self.cells_across);
  if (self.is_stacked)
    self.rows *= self.components;
  self.columns = self.is_stacked ? self.cells_across : self.components;
  return self;
}

FlCell
fl_table_get_cell (const FlTable *self, FlTablePlace place)
{
  FlCell cell = { .check = self->check, .index = place.row, .channel = place.column };

  if (self->is_stacked) {
    cell.index = place.row / self->components * self->cells_across + place.column;
    cell.channel = place.row % self->components;
  }
  return cell.index < fl_buffer_cells (self->check->diff.buffer) ? cell : (FlCell){ 0 };
}

FlTablePlace
fl_table_locate (const FlTable *self, const FlCell *cell)
{
  guint component = MIN (cell->channel, self->components - 1);
  gint64 index = (gint64) cell->index;

  if (!self->is_stacked)
    return (FlTablePlace){ .row = index, .column = component };
  return (FlTablePlace){ .row = index / self->cells_across * self->components + component,
                         .column = index % self->cells_across };
}

FlCell
fl_table_find_nearest (const FlTable *self, FlTablePlace place)
{
  FlCell cell;

  place.row = CLAMP (place.row, 0, self->rows - 1);
  place.column = CLAMP (place.column, 0, self->columns - 1);
  cell = fl_table_get_cell (self, place);
  if (cell.check != NULL)
    return cell;
  return (FlCell){ .check = self->check,
                   .index = fl_buffer_cells (self->check->diff.buffer) - 1,
                   .channel = place.row % self->components };
}

/* "y", or "y, z" in an image with slices. */
static char *
name_grid_row (const FlBuffer *buffer, gsize row)
{
  guint rows_in_slice = buffer->height / MAX (buffer->image.slices, 1);

  if (buffer->image.slices > 1)
    return g_strdup_printf ("%zu, %zu", row % rows_in_slice, row / rows_in_slice);
  return g_strdup_printf ("%zu", row);
}

static char *
name_cell_row (const FlTable *self, gsize first_cell)
{
  g_autofree char *row = NULL;

  if (self->grid_width == 0)
    return g_strdup_printf ("%zu", first_cell);
  row = name_grid_row (self->check->diff.buffer, first_cell / self->grid_width);
  if (self->is_stacked)
    return g_steal_pointer (&row);
  return g_strdup_printf ("%zu, %s", first_cell % self->grid_width, row);
}

char *
fl_table_name_row (const FlTable *self, gint64 row)
{
  const FlBuffer *buffer = self->check->diff.buffer;
  FlCell first = fl_table_get_cell (self, (FlTablePlace){ .row = row });
  g_autofree char *component = fl_buffer_name_component (buffer, first.channel);
  g_autofree char *cells = name_cell_row (self, first.index);

  if (!self->is_stacked || component == NULL)
    return g_steal_pointer (&cells);
  if (fl_buffer_cells (buffer) == 1 || first.channel > 0)
    return g_steal_pointer (&component);
  return g_strdup_printf ("%s  %s", cells, component);
}

char *
fl_table_name_column (const FlTable *self, gint64 column)
{
  if (self->columns == 1 && self->check->diff.buffer->fields == NULL)
    return g_strdup ("");
  if (!self->is_stacked)
    return fl_buffer_name_component (self->check->diff.buffer, column);
  if (self->columns == 1)
    return g_strdup ("");
  return g_strdup_printf ("%s%u", self->grid_width > 0 ? "" : "+", (guint) column);
}

static void
format_difference (const FlCell *cell, char text[FL_ENTRY_SIZE])
{
  FlElement element = fl_cell_get_type (cell);
  guint64 actual = fl_cell_get_actual (cell);
  guint64 expected = fl_cell_get_expected (cell);
  double difference =
      fl_element_to_double (element, actual) - fl_element_to_double (element, expected);

  if (actual == expected) {
    g_strlcpy (text, "0", FL_ENTRY_SIZE);
  } else if (isnan (difference)) {
    g_strlcpy (text, "nan", FL_ENTRY_SIZE);
  } else if (fl_element_is_float (element)) {
    text[0] = signbit (difference) ? '-' : '+';
    g_ascii_formatd (text + 1, FL_ENTRY_SIZE - 1, "%.6g", fabs (difference));
  } else {
    /* Two longs may be the same as doubles, and then have the same sign. */
    gboolean is_less = difference != 0 ? difference < 0 : actual < expected;

    g_snprintf (text, FL_ENTRY_SIZE, "%c%" G_GUINT64_FORMAT, is_less ? '-' : '+',
                fl_element_distance (element, actual, expected));
  }
}

void
fl_table_format (const FlCell *cell, FlSide side, char text[FL_ENTRY_SIZE])
{
  g_autofree char *number = NULL;

  if (side == FL_SIDE_DIFFERENCE) {
    format_difference (cell, text);
    return;
  }
  number =
      fl_element_format (fl_cell_get_type (cell), side == FL_SIDE_CPU ? fl_cell_get_expected (cell)
                                                                      : fl_cell_get_actual (cell));
  g_strlcpy (text, number, FL_ENTRY_SIZE);
}

static void
append_row (GString *text, const FlTable *self, FlSides sides, FlTablePlace first, gint64 last)
{
  for (FlTablePlace place = first; place.column <= last; place.column++) {
    FlCell cell = fl_table_get_cell (self, place);

    for (guint i = 0; cell.check != NULL && i < sides.count; i++) {
      char entry[FL_ENTRY_SIZE];

      fl_table_format (&cell, sides.sides[i], entry);
      if (place.column > first.column || i > 0)
        g_string_append_c (text, '\t');
      g_string_append (text, entry);
    }
  }
}

char *
fl_table_to_text (const FlTable *self, FlSides sides, FlTablePlace first, FlTablePlace last)
{
  GString *text = g_string_new (NULL);

  for (FlTablePlace start = first; start.row <= last.row; start.row++) {
    if (start.row > first.row)
      g_string_append_c (text, '\n');
    append_row (text, self, sides, start, last.column);
  }
  return g_string_free (text, FALSE);
}

/* Returns how many there are, or 0 if @text is not one to three whole numbers. */
static guint
parse_numbers (const char *text, guint64 numbers[3])
{
  g_auto (GStrv) words = g_strsplit_set (text, " ,;()[]\t", -1);
  guint count = 0;

  for (guint i = 0; words[i] != NULL; i++) {
    if (*words[i] == '\0')
      continue;
    if (count == 3 ||
        !g_ascii_string_to_unsigned (words[i], 10, 0, G_MAXUINT64, &numbers[count++], NULL))
      return 0;
  }
  return count;
}

gboolean
fl_cell_parse_position (const FlFrame *frame, const FlBuffer *buffer, const char *text,
                        gsize *index, GError **error)
{
  gsize cells = fl_buffer_cells (buffer);
  guint64 numbers[3] = { 0 };
  guint count = parse_numbers (text, numbers);
  guint slices = count == 3 ? MAX (buffer->image.slices, 1) : 1;
  FlSize grid = { buffer->width, buffer->height / slices };

  if (count == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("Type an index, or a column and a row: “12, 34”."));
  if (buffer->height == 1)
    grid = fl_simulation_get_grid (frame->simulation, buffer);
  if (count > 1 && (numbers[0] >= grid.width || numbers[1] >= grid.height))
    return fl_fail (error, FL_ERROR_INPUT, _ ("The last column is %1$u, and the last row %2$u."),
                    grid.width - 1, grid.height - 1);
  if (numbers[2] >= slices)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The last slice is %u."), slices - 1);
  *index = (numbers[2] * grid.height + numbers[1]) * grid.width + numbers[0];
  return *index < cells || fl_fail (error, FL_ERROR_INPUT, _ ("The last index is %zu."), cells - 1);
}
