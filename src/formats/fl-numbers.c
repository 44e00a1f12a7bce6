/* Fits a NumPy array to a buffer: groups its numbers into cells, and converts them. */
#include "fl-array.h"
#include "fl-values.h"

#include <glib/gi18n.h>
#include <math.h>

/* A last axis that is no longer than this holds the components of a vector. */
#define MAX_VECTOR_AXIS 4

static gsize
count_numbers (const FlArray *array)
{
  return (gsize) array->width * array->height * array->type.channels;
}

static gboolean
has_vector_axis (const FlArray *array)
{
  return array->last_axis >= 2 && array->last_axis <= MAX_VECTOR_AXIS;
}

/* Refuses an array whose own vectors would be cut across by the buffer's. */
static gboolean
check_axes (const FlArray *array, const FlBuffer *buffer, GError **error)
{
  g_autofree char *type = fl_type_format (fl_buffer_get_type (buffer));
  guint length = array->last_axis;
  gboolean fits;

  if (buffer->fields != NULL)
    return TRUE;
  if (buffer->padded) {
    gboolean is_row = length == 3 * buffer->width || length == 4 * buffer->width;
    gboolean has_channels_first = array->first_axis == 3 && length > MAX_VECTOR_AXIS && !is_row;

    fits = length != 2 && !has_channels_first;
  } else {
    fits = !has_vector_axis (array) || buffer->channels % length == 0 ||
           length % buffer->channels == 0;
  }
  if (fits)
    return TRUE;
  return fl_fail (
      error, FL_ERROR_INPUT,
      ngettext ("The array’s last axis has %u number, which does not make cells of type %s.",
                "The array’s last axis has %u numbers, which do not make cells of type %s.",
                fl_plural (length)),
      length, type);
}

/* Returns how many of the file's numbers make one cell, or 0 if there is no telling. A vector of
 * three may come with or without its padding. */
static guint
count_per_cell (const FlArray *array, const FlBuffer *buffer, GError **error)
{
  gsize row = (gsize) array->width * array->type.channels;

  /* Bytes are a struct as it is in memory; any other numbers are its fields. */
  if (buffer->fields != NULL && array->type.element != FL_ELEMENT_UCHAR) {
    g_autoptr (GArray) lanes = fl_type_list_lanes (fl_buffer_get_type (buffer));

    return lanes->len;
  }
  if (!buffer->padded)
    return buffer->channels;
  if (has_vector_axis (array))
    return array->last_axis;
  if (buffer->width != 0)
    return count_numbers (array) == 4 * fl_buffer_cells (buffer) ? 4 : 3;
  if (row % 12 != 0)
    return row % 4 == 0 ? 4 : 3;
  fl_fail (error, FL_ERROR_INPUT,
           _ ("%zu numbers in a row could be vectors of three with or without padding. Give the "
              "buffer a shape, or the array a last axis of 3."),
           row);
  return 0;
}

static void
take_shape (const FlArray *array, guint per_cell, FlBuffer *buffer)
{
  gsize cells_in_row = (gsize) array->width * array->type.channels / per_cell;

  /* The last axis of a flat list of vectors is the vector. */
  buffer->width = cells_in_row <= 1 ? array->height : cells_in_row;
  buffer->height = cells_in_row <= 1 ? 1 : array->height;
}

static gboolean
take_image_shape (const FlArray *array, FlBuffer *buffer, GError **error)
{
  guint dimensions = fl_image_types[buffer->image.type].dimensions;
  guint n_axes = array->n_axes;

  if (n_axes > 1 && array->last_axis == buffer->channels &&
      (buffer->channels > 1 || n_axes > dimensions))
    n_axes--;
  else if (buffer->channels > 1)
    n_axes = 0;
  if (n_axes == 0 || n_axes > dimensions || array->axes[n_axes - 1] <= buffer->image.unused_columns)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The array’s axes do not fit the image’s type and format. Give the image a "
                       "shape."));
  buffer->width = array->axes[n_axes - 1];
  buffer->height = count_numbers (array) / buffer->channels / buffer->width;
  buffer->image.slices = n_axes == 3 ? array->axes[0] : 1;
  return TRUE;
}

/* An image that is 64 x 32 would take an array of 32 x 64 by its count, and scramble it. */
static gboolean
check_image_rows (const FlArray *array, const FlBuffer *buffer, GError **error)
{
  gboolean has_channel_axis = array->n_axes >= 3 && array->last_axis == buffer->channels;

  if (!has_channel_axis || buffer->channels == 1 || array->axes[array->n_axes - 2] == buffer->width)
    return TRUE;
  return fl_fail (error, FL_ERROR_INPUT,
                  ngettext ("The array’s rows have %u pixel, but the image’s have %u.",
                            "The array’s rows have %u pixels, but the image’s have %u.",
                            fl_plural (array->axes[array->n_axes - 2])),
                  array->axes[array->n_axes - 2], buffer->width);
}

gboolean
fl_number_convert (FlElement from, guint64 bits, FlElement to, guint64 *result)
{
  double value = fl_element_to_double (from, bits);

  if (from == to) {
    *result = bits;
    return TRUE;
  }
  *result = fl_element_from_double (to, value);
  if (fl_element_is_float (to))
    return isfinite (fl_element_to_double (to, *result)) || !isfinite (value);
  if (fabs (value) < 0x1p53)
    return fl_element_to_double (to, *result) == value;

  /* A double no longer holds every whole number of this size. Only long and ulong can take one. */
  if (fl_element_size (to) != 8 || (to == FL_ELEMENT_ULONG && value < 0))
    return FALSE;
  if (fl_element_is_float (from))
    return value >= -0x1p63 && value < (to == FL_ELEMENT_LONG ? 0x1p63 : 0x1p64);
  *result = bits;
  return bits <= G_MAXINT64;
}

/* @lanes say where each number of a cell goes. */
static GBytes *
convert_all (const FlArray *array, const FlBuffer *buffer, GArray *lanes, GError **error)
{
  const void *numbers = g_bytes_get_data (array->values, NULL);
  g_autofree guint8 *values = g_malloc0 (fl_buffer_size (buffer));
  gsize cell_bytes = fl_buffer_cell_size (buffer);
  FlElement from = array->type.element;

  for (gsize i = 0; i < count_numbers (array); i++) {
    const FlLane *lane = &g_array_index (lanes, FlLane, i % lanes->len);
    guint64 bits = fl_element_load (from, numbers, i);
    guint64 converted;

    if (!fl_number_convert (from, bits, lane->element, &converted)) {
      g_autofree char *text = fl_element_format (from, bits);

      fl_fail (error, FL_ERROR_INPUT, _ ("The array holds %s at index %zu, which is no %s."), text,
               i, fl_element_name (lane->element));
      return NULL;
    }
    fl_element_store (lane->element, values + i / lanes->len * cell_bytes + lane->offset_bytes, 0,
                      converted);
  }
  return g_bytes_new_take (g_steal_pointer (&values), fl_buffer_size (buffer));
}

static gboolean
settle_shape (const FlArray *array, guint per_cell, FlBuffer *buffer, GError **error)
{
  if (!fl_buffer_is_image (buffer)) {
    if (buffer->width == 0)
      take_shape (array, per_cell, buffer);
    return TRUE;
  }
  if (buffer->width == 0)
    return take_image_shape (array, buffer, error);
  return check_image_rows (array, buffer, error);
}

GBytes *
fl_numbers_fit (const FlArray *array, FlBuffer *buffer, GError **error)
{
  g_autoptr (GArray) lanes = NULL;
  FlType type;
  guint per_cell;

  if (buffer->channels == 0)
    fl_buffer_set_type (buffer, array->type);
  if (!check_axes (array, buffer, error))
    return NULL;
  per_cell = count_per_cell (array, buffer, error);
  if (per_cell == 0 || !settle_shape (array, per_cell, buffer, error))
    return NULL;
  if (!fl_check_buffer_size (fl_buffer_size (buffer), error))
    return NULL;
  if (count_numbers (array) != fl_buffer_cells (buffer) * per_cell) {
    fl_fail (error, FL_ERROR_INPUT,
             ngettext ("The file has %zu number, but the buffer has %zu.",
                       "The file has %zu numbers, but the buffer has %zu.",
                       fl_plural (count_numbers (array))),
             count_numbers (array), fl_buffer_cells (buffer) * per_cell);
    return NULL;
  }

  if (array->type.element == buffer->element && per_cell == buffer->channels)
    return g_bytes_ref (array->values);
  type = fl_buffer_get_type (buffer);
  type.padded = type.padded && per_cell != type.channels;
  lanes = fl_type_list_lanes (type);
  return convert_all (array, buffer, lanes, error);
}
