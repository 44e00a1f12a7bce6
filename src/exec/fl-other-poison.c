#include "fl-other-poison.h"

#define POISON_BYTE ((guint8) FL_OTHER_POISON)

static gboolean
is_poison (const guint8 *element, gsize size_bytes)
{
  static const guint64 poison = FL_OTHER_POISON;

  return memcmp (element, &poison, size_bytes) == 0;
}

/* Four bytes of poison are no accident. Fewer may be a value, or an element written in part. */
gboolean
fl_other_poison_is_ambiguous (const FlBuffer *buffer, const guint8 *values)
{
  gsize size = fl_element_size (buffer->element);
  gsize end = fl_buffer_size (buffer);

  for (gsize at = 0; at < end; at += size)
    if (values[at + size - 1] == POISON_BYTE && (size < 4 || !is_poison (values + at, size)))
      return TRUE;
  return FALSE;
}

guint64
fl_other_poison_replace (const FlBuffer *buffer, guint8 *values, const guint8 *again)
{
  gsize size = fl_element_size (buffer->element);
  gsize cell_size = fl_buffer_cell_size (buffer);
  gsize n_cells = fl_buffer_cells (buffer);
  guint used_columns = buffer->width - buffer->image.unused_columns;
  guint64 poison = fl_element_poison (buffer->element);
  guint64 count = 0;

  for (gsize cell = 0; cell < n_cells; cell++) {
    gsize replaced = 0;

    for (gsize at = cell * cell_size; at < (cell + 1) * cell_size; at += size) {
      if (again == NULL && !is_poison (values + at, size))
        continue;
      for (gsize byte = 0; byte < size; byte++) {
        guint8 suspects = poison >> 8 * byte;

        if (values[at + byte] == POISON_BYTE && (again == NULL || again[at + byte] == suspects)) {
          values[at + byte] = suspects;
          replaced++;
        }
      }
    }
    count += replaced == cell_size && cell % buffer->width < used_columns;
  }
  return count;
}
