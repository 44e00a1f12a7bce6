/* Fits a structured NumPy array to a buffer of structs. The two may be laid out differently. */
#include "fl-array.h"

#include <glib/gi18n.h>

static gboolean
has_field (const FlStruct *layout, const char *name)
{
  for (guint i = 0; i < layout->n_fields; i++)
    if (g_str_equal (layout->fields[i].name, name))
      return TRUE;
  return FALSE;
}

/* Fields are taken in order. Other names are no obstacle, but the same ones in another order are a
 * mistake. A vector of three may come with its padding. */
static gboolean
check_fields (const FlStruct *given, const FlStruct *wanted, GError **error)
{
  if (given->n_fields != wanted->n_fields)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("Fields in the array: %1$u. Fields in the struct “%2$s”: %3$u."),
                    given->n_fields, wanted->name, wanted->n_fields);
  for (guint i = 0; i < wanted->n_fields; i++) {
    const FlField *from = &given->fields[i];
    const FlField *to = &wanted->fields[i];
    gboolean is_misplaced = !g_str_equal (from->name, to->name) && has_field (wanted, from->name);
    gboolean has_length = from->type.channels == to->type.channels ||
                          from->type.channels == to->type.channels - to->type.padded;

    if (is_misplaced || !has_length) {
      g_autofree char *from_type = fl_type_format (from->type);
      g_autofree char *to_type = fl_type_format (to->type);

      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The array has the field “%1$s %2$s” where the struct has “%3$s %4$s”."),
                      from_type, from->name, to_type, to->name);
    }
  }
  return TRUE;
}

static gboolean
convert_field (const FlField *from, const guint8 *record, const FlField *to, guint8 *cell,
               GError **error)
{
  for (guint lane = 0; lane < to->type.channels - to->type.padded; lane++) {
    guint64 bits = fl_element_load (from->type.element, record + from->offset_bytes, lane);
    guint64 converted;

    if (!fl_number_convert (from->type.element, bits, to->type.element, &converted)) {
      g_autofree char *text = fl_element_format (from->type.element, bits);

      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The array holds %1$s in the field “%2$s”, which is no %3$s."), text,
                      from->name, fl_element_name (to->type.element));
    }
    fl_element_store (to->type.element, cell + to->offset_bytes, lane, converted);
  }
  return TRUE;
}

GBytes *
fl_records_fit (const FlArray *array, FlBuffer *buffer, GError **error)
{
  const FlStruct *given = array->type.fields;
  const FlStruct *wanted = buffer->fields;
  const guint8 *records = g_bytes_get_data (array->values, NULL);
  gsize count = (gsize) array->width * array->height;
  g_autofree guint8 *cells = NULL;

  if (wanted == NULL) {
    fl_fail (error, FL_ERROR_INPUT,
             _ ("The NumPy array is structured, and the buffer does not hold structs. Save a view "
                "of it as plain numbers."));
    return NULL;
  }
  if (buffer->width == 0) {
    buffer->width = array->width;
    buffer->height = array->height;
  }
  if (!check_fields (given, wanted, error) ||
      !fl_check_buffer_size (fl_buffer_size (buffer), error))
    return NULL;
  if (count != fl_buffer_cells (buffer)) {
    fl_fail (error, FL_ERROR_INPUT, _ ("Records in the file: %1$zu. Structs in the buffer: %2$zu."),
             count, fl_buffer_cells (buffer));
    return NULL;
  }

  cells = g_malloc0 (fl_buffer_size (buffer));
  for (gsize cell = 0; cell < count; cell++)
    for (guint i = 0; i < wanted->n_fields; i++)
      if (!convert_field (&given->fields[i], records + cell * given->size_bytes, &wanted->fields[i],
                          cells + cell * wanted->size_bytes, error))
        return NULL;
  return g_bytes_new_take (g_steal_pointer (&cells), fl_buffer_size (buffer));
}
