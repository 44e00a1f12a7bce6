#include "fl-data-file.h"

#include "fl-array.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
has_ending (const char *name, const char *ending)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  return g_str_has_suffix (lower, ending);
}

static GBytes *
fit_raw (GBytes *file, FlBuffer *buffer, GError **error)
{
  gsize size_bytes = g_bytes_get_size (file);

  if (buffer->channels == 0)
    fl_buffer_set_type (buffer, (FlType){ FL_ELEMENT_UCHAR, 1 });
  if (buffer->width == 0) {
    buffer->width = MAX (size_bytes / fl_buffer_cell_size (buffer), 1);
    buffer->height = 1;
  }
  if (size_bytes == fl_buffer_size (buffer))
    return g_bytes_ref (file);
  fl_fail (error, FL_ERROR_INPUT, _ ("The file has %zu bytes, but the buffer has %zu."), size_bytes,
           fl_buffer_size (buffer));
  return NULL;
}

/* Floats run from 0 to 1. One channel is the brightness, unless it is as wide as a whole pixel. */
static guint64
sample_pixel (const FlBuffer *buffer, const guint8 *rgba, guint channel, guint channels)
{
  guint level =
      channels == 1 ? (299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2] + 500) / 1000 : rgba[channel];

  return fl_element_is_float (buffer->element)
             ? fl_element_from_double (buffer->element, level / 255.0)
             : level;
}

static GBytes *
fit_picture (const FlArray *picture, const FlBuffer *buffer, GError **error)
{
  gsize pixels = (gsize) picture->width * picture->height, count = fl_buffer_elements (buffer);
  const guint8 *rgba = g_bytes_get_data (picture->values, NULL);
  guint channels = count / pixels;
  void *values;

  if (count % pixels != 0 || channels == 2 || channels > 4) {
    fl_fail (error, FL_ERROR_INPUT,
             _ ("The picture is %u×%u, so the buffer needs 1, 3 or 4 numbers for each of %zu "
                "pixels; it has %zu in all."),
             picture->width, picture->height, pixels, count);
    return NULL;
  }
  values = g_malloc (fl_buffer_size (buffer));
  for (gsize i = 0; i < count; i++)
    fl_element_store (buffer->element, values, i,
                      sample_pixel (buffer, rgba + i / channels * 4, i % channels, channels));
  return g_bytes_new_take (values, fl_buffer_size (buffer));
}

static gboolean
convert (FlElement from, guint64 bits, FlElement to, guint64 *result, GError **error)
{
  g_autofree char *text = NULL;

  if (from == to || fl_element_is_float (to)) {
    *result = from == to ? bits : fl_element_from_double (to, fl_element_to_double (from, bits));
    return TRUE;
  }
  /* By way of text, whole numbers stay exact and others are refused in the usual words. */
  text = fl_element_format (from, bits);
  return fl_element_parse (to, text, result, error);
}

static GBytes *
fit_numbers (const FlArray *array, const FlBuffer *buffer, GError **error)
{
  gsize count = (gsize) array->width * array->height * array->type.channels;
  gboolean unpadded = buffer->padded && count == fl_buffer_cells (buffer) * 3;
  g_autofree void *values = NULL;

  if (count != fl_buffer_elements (buffer) && !unpadded) {
    fl_fail (error, FL_ERROR_INPUT, _ ("The file has %zu numbers, but the buffer has %zu."), count,
             fl_buffer_elements (buffer));
    return NULL;
  }
  if (array->type.element == buffer->element && !unpadded)
    return g_bytes_ref (array->values);

  values = g_malloc0 (fl_buffer_size (buffer));
  for (gsize i = 0; i < count; i++) {
    guint64 bits = fl_element_load (array->type.element, g_bytes_get_data (array->values, NULL), i);

    if (!convert (array->type.element, bits, buffer->element, &bits, error))
      return NULL;
    fl_element_store (buffer->element, values, unpadded ? i + i / 3 : i, bits);
  }
  return g_bytes_new_take (g_steal_pointer (&values), fl_buffer_size (buffer));
}

GBytes *
fl_data_file_fit (GBytes *file, const char *name, FlBuffer *buffer, GError **error)
{
  gboolean is_picture = has_ending (name, ".bmp") || has_ending (name, ".png");
  /* Programs save one kind of picture under the other's name. */
  gboolean is_bmp =
      g_bytes_get_size (file) > 0 && *(const char *) g_bytes_get_data (file, NULL) == 'B';
  g_auto (FlArray) array = { 0 };
  gsize count;

  if (!is_picture && !has_ending (name, ".npy"))
    return fit_raw (file, buffer, error);
  if (!is_picture && !fl_npy_is (file)) {
    fl_fail (error, FL_ERROR_INPUT, _ ("This is not a NumPy file."));
    return NULL;
  }
  if (!(!is_picture ? fl_npy_read : is_bmp ? fl_bmp_read : fl_png_read) (file, &array, error))
    return NULL;

  if (buffer->channels == 0)
    fl_buffer_set_type (buffer, array.type);
  if (buffer->width == 0) {
    count = (gsize) array.width * (is_picture ? buffer->channels : array.type.channels);
    count = MAX (count / (buffer->padded && count % 4 != 0 ? 3 : buffer->channels), 1);
    /* The last axis of a flat list of vectors is the vector. */
    buffer->width = count == 1 ? array.height : count;
    buffer->height = count == 1 ? 1 : array.height;
  }
  if (!fl_check_buffer_size (fl_buffer_size (buffer), error))
    return NULL;
  return (is_picture ? fit_picture : fit_numbers) (&array, buffer, error);
}
