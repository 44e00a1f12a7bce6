#include "fl-buffer-rows.h"

/* Matches the end of a name, but not a longer word. */
static gboolean
is_named (const FlSlot *slot, const char *const *endings)
{
  g_autofree char *name = g_ascii_strdown (slot->name, -1);

  for (; *endings != NULL; endings++)
    if (strlen (*endings) > 2 ? g_str_has_suffix (name, *endings) : g_str_equal (name, *endings))
      return TRUE;
  return FALSE;
}

/* The first whole number from argument @first to before @end that has such a name; or 0. */
static guint64
find_number (const FlLaunch *launch, const FlSignature *signature, guint first, guint end,
             const char *const *endings)
{
  for (guint i = first; i < MIN (end, launch->arguments->len); i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);

    if (argument->kind == FL_ARGUMENT_VALUE && argument->type.channels == 1 &&
        !fl_element_is_float (argument->type.element) &&
        is_named (fl_signature_slot (signature, i), endings))
      return fl_element_load (argument->type.element, launch->values->data + argument->value_offset,
                              0);
  }
  return 0;
}

static guint64
find_width (const FlLaunch *launch, const FlSignature *signature, guint index)
{
  static const char *const names[] = { "width", "cols", "w", NULL };
  guint64 width = find_number (launch, signature, index, G_MAXUINT, names);

  return width > 0 ? width : find_number (launch, signature, 0, index, names);
}

/* OpenCV follows each pointer with the length of its rows, in what it points to. */
static guint64
find_row_bytes (const FlLaunch *launch, const FlSignature *signature, guint index)
{
  static const char *const names[] = { "step", "stride", "pitch", NULL };
  guint64 length = find_number (launch, signature, index + 1, index + 2, names);

  return length <= G_MAXINT ? length * fl_type_size (fl_signature_slot (signature, index)->type)
                            : 0;
}

static guint64
find_row_cells_by_area (const FlBuffer *buffer, const FlLaunch *launch,
                        const FlSignature *signature, guint64 width)
{
  static const char *const names[] = { "height", "rows", "h", NULL };
  guint64 height = find_number (launch, signature, 0, G_MAXUINT, names);
  gsize cells = fl_buffer_cells (buffer);

  if (width == 0 || height == 0 || cells % height != 0 || cells / height % width != 0)
    return 0;
  return cells / height;
}

static void
join_channels (FlBuffer *buffer, guint64 width, guint64 *row_cells)
{
  guint64 channels = width > 0 && *row_cells % width == 0 ? *row_cells / width : 0;

  if (buffer->channels > 1 || channels < 3 || channels > 4 || buffer->width % channels != 0)
    return;
  buffer->channels = channels;
  buffer->width /= channels;
  *row_cells = width;
}

void
fl_buffer_guess_rows (FlBuffer *buffer, const FlLaunch *launch, const FlSignature *signature,
                      guint index)
{
  guint64 row_bytes = find_row_bytes (launch, signature, index);
  guint64 width = find_width (launch, signature, index);
  guint64 row_cells =
      row_bytes % fl_buffer_cell_size (buffer) == 0 ? row_bytes / fl_buffer_cell_size (buffer) : 0;

  if (row_cells == 0)
    row_cells = find_row_cells_by_area (buffer, launch, signature, width);
  if (row_cells < 2 || row_cells > buffer->width) {
    fl_buffer_shape_like (buffer, launch);
    return;
  }
  join_channels (buffer, width, &row_cells);
  /* A buffer from a pool ends in the middle of a row. */
  if (buffer->width % row_cells != 0) {
    buffer->row_cells = row_cells;
    return;
  }
  buffer->height = buffer->width / row_cells;
  buffer->width = row_cells;
}
