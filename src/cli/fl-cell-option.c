#include "fl-cell-option.h"

#include <glib/gi18n.h>

gboolean
fl_cell_option_check (FlCellOption *self, GError **error)
{
  g_auto (GStrv) numbers = self->position != NULL ? g_strsplit (self->position, ",", 2) : NULL;
  guint64 *places[] = { &self->x, &self->y };
  gboolean is_valid = numbers == NULL || numbers[0] != NULL;

  for (guint i = 0; numbers != NULL && i < G_N_ELEMENTS (places) && numbers[i] != NULL; i++)
    is_valid &=
        g_ascii_string_to_unsigned (g_strstrip (numbers[i]), 10, 0, G_MAXUINT, places[i], NULL);
  return is_valid ||
         fl_fail (error, FL_ERROR_INPUT, _ ("--cell takes a column and a row, such as 15,3."));
}

void
fl_cell_option_clear (FlCellOption *self)
{
  g_free (self->buffer);
  g_free (self->position);
}

static gboolean
is_output (const FlFrame *frame, const FlCheck *check)
{
  return check->guard == FL_GUARD_NONE && check->step == frame->shown_step;
}

static const FlCheck *
find_named (const FlFrame *frame, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *shown_name = fl_text_to_line (name);

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);
    const FlBuffer *buffer = check->diff.buffer;

    if (!is_output (frame, check))
      continue;
    if (g_str_equal (buffer->name, name) || g_str_equal (buffer->role, name))
      return check;
    g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", buffer->role);
  }
  fl_fail (error, FL_ERROR_INPUT, _ ("There is no output “%1$s”. The outputs are: %2$s."),
           shown_name, names->str);
  return NULL;
}

static gboolean
find_suspect_cell (const FlFrame *frame, const FlCheck *check, gsize *index)
{
  const FlCellSet *reached = frame->kernel_check != NULL ? &frame->kernel_check->reached : NULL;

  *index = check->diff.first_wrong_cell;
  if (check->diff.cells_wrong > 0)
    return TRUE;
  if (frame->cells_wrong > 0 || reached == NULL || reached->count == 0)
    return FALSE;
  *index = reached->first_cell;
  return reached->first_buffer == check->buffer;
}

static const FlCheck *
find_suspect_output (const FlFrame *frame)
{
  gsize index;

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (is_output (frame, check) && find_suspect_cell (frame, check, &index))
      return check;
  }
  return fl_frame_get_main_check (frame);
}

/* One number alone counts through all rows. */
static gboolean
find_position (const FlCellOption *self, const FlBuffer *buffer, gsize *index, GError **error)
{
  gboolean has_row = strchr (self->position, ',') != NULL;

  *index = self->y * buffer->width + self->x;
  if (*index < fl_buffer_cells (buffer) && (!has_row || self->x < buffer->width))
    return TRUE;
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("“%1$s” has %2$u×%3$u cells, and %4$s is none of them."), buffer->role,
                  buffer->width, buffer->height, self->position);
}

gboolean
fl_cell_option_find (const FlCellOption *self, const FlFrame *frame, FlCell *cell, GError **error)
{
  cell->check =
      self->buffer != NULL ? find_named (frame, self->buffer, error) : find_suspect_output (frame);
  if (cell->check == NULL)
    return FALSE;
  if (self->position != NULL &&
      !find_position (self, cell->check->diff.buffer, &cell->index, error))
    return FALSE;
  if (self->position == NULL && !find_suspect_cell (frame, cell->check, &cell->index))
    cell->index = 0;
  cell->channel = fl_diff_worst_channel (&cell->check->diff, cell->index);
  return TRUE;
}
