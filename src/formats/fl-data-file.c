#include "fl-data-file.h"

#include "fl-file-format.h"

#include <glib/gi18n.h>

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
  if (!fl_check_buffer_size (size_bytes, error))
    return NULL;
  if (size_bytes == fl_buffer_size (buffer))
    return g_bytes_ref (file);
  fl_fail (error, FL_ERROR_INPUT,
           ngettext ("The file has %zu byte, but the buffer has %zu.",
                     "The file has %zu bytes, but the buffer has %zu.", fl_plural (size_bytes)),
           size_bytes, fl_buffer_size (buffer));
  return NULL;
}

/* Numbers do not say whether they are normalised, nor bytes how long a row is. */
static gboolean
check_image (const FlBuffer *buffer, gboolean is_raw, GError **error)
{
  if (buffer->image.format.order == NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("Only a picture brings its own format. Give the image one, as in “format: "
                       "RGBA FLOAT”."));
  if (is_raw && buffer->width == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("Raw bytes have no shape. Give the image one."));
  return TRUE;
}

GBytes *
fl_data_file_fit (GBytes *file, const char *name, FlBuffer *buffer, GError **error)
{
  g_auto (FlArray) array = { 0 };
  FlArrayReadFunc read;

  if (!fl_file_format_find_reader (file, name, buffer, &read, error))
    return NULL;
  if (read != NULL && !read (file, &array, error))
    return NULL;
  if (array.is_picture)
    return fl_picture_fit (&array, buffer, error);
  if (fl_buffer_is_image (buffer) && !check_image (buffer, read == NULL, error))
    return NULL;
  if (read == NULL)
    return fit_raw (file, buffer, error);
  if (array.type.fields != NULL)
    return fl_records_fit (&array, buffer, error);
  return fl_numbers_fit (&array, buffer, error);
}
