#include "fl-image-file.h"

#include "fl-file.h"

#include <glib/gi18n.h>
#include <zlib.h>

#define BMP_FILE_HEADER_BYTES 14
#define BMP_INFO_HEADER_BYTES 40
#define PIXELS_PER_METRE 3780 /* 96 an inch. */

/* The signature and the IHDR chunk, which must come first. */
#define PNG_HEADER_BYTES 33

static guint8 *
put_little_endian (guint8 *at, guint32 value, guint size_bytes)
{
  for (guint i = 0; i < size_bytes; i++)
    *at++ = value >> 8 * i;
  return at;
}

/* gdk-pixbuf no longer builds its BMP writer by default. The format has no field for a comment,
 * but allows a gap between the headers and the pixels. */
GBytes *
fl_encode_bmp (cairo_surface_t *image, const char *comment)
{
  gsize width = cairo_image_surface_get_width (image);
  gsize height = cairo_image_surface_get_height (image);
  gsize row_bytes = (3 * width + 3) / 4 * 4;
  gsize gap_bytes = comment != NULL ? (strlen (comment) + 4) / 4 * 4 : 0;
  gsize pixel_offset = BMP_FILE_HEADER_BYTES + BMP_INFO_HEADER_BYTES + gap_bytes;
  gsize size_bytes = pixel_offset + row_bytes * height;
  const guint32 fields[][2] = {
    { 'B' | 'M' << 8, 2 },
    { size_bytes, 4 },
    { 0, 4 },
    { pixel_offset, 4 },
    { BMP_INFO_HEADER_BYTES, 4 },
    { width, 4 },
    { height, 4 },
    { 1, 2 }, /* Planes. */
    { 24, 2 },
    { 0, 4 }, /* No compression. */
    { row_bytes * height, 4 },
    { PIXELS_PER_METRE, 4 },
    { PIXELS_PER_METRE, 4 },
    { 0, 4 }, /* No palette. */
    { 0, 4 },
  };
  guint8 *file = g_malloc0 (size_bytes);
  guint8 *at = file;

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    at = put_little_endian (at, fields[i][0], fields[i][1]);
  if (comment != NULL)
    g_strlcpy ((char *) at, comment, gap_bytes);

  cairo_surface_flush (image);
  for (gsize y = 0; y < height; y++) {
    const guint32 *row = (const guint32 *) (cairo_image_surface_get_data (image) +
                                            y * cairo_image_surface_get_stride (image));

    /* Rows run from the bottom up, and a pixel is blue, green, red. */
    at = file + pixel_offset + (height - 1 - y) * row_bytes;
    for (gsize x = 0; x < width; x++)
      at = put_little_endian (at, row[x], 3);
  }
  return g_bytes_new_take (file, size_bytes);
}

static cairo_status_t
append_bytes (void *array, const unsigned char *data, unsigned int length)
{
  g_array_append_vals (array, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static void
insert_png_comment (GArray *file, const char *comment)
{
  static const char type_and_key[] = "tEXtComment";
  g_autoptr (GString) chunk = g_string_new_len (type_and_key, sizeof type_and_key);
  guint32 length, checksum;

  g_string_append (chunk, comment);
  length = GUINT32_TO_BE (chunk->len - 4);
  checksum = crc32 (0, (const Bytef *) chunk->str, chunk->len);
  checksum = GUINT32_TO_BE (checksum);
  g_string_prepend_len (chunk, (const char *) &length, sizeof length);
  g_string_append_len (chunk, (const char *) &checksum, sizeof checksum);
  g_array_insert_vals (file, PNG_HEADER_BYTES, chunk->str, chunk->len);
}

GBytes *
fl_encode_png (cairo_surface_t *image, const char *comment)
{
  g_autoptr (GArray) file = g_array_new (FALSE, FALSE, 1);
  gsize size_bytes;
  void *data;

  if (cairo_surface_write_to_png_stream (image, append_bytes, file) != CAIRO_STATUS_SUCCESS)
    return NULL;
  if (comment != NULL)
    insert_png_comment (file, comment);
  data = g_array_steal (file, &size_bytes);
  return g_bytes_new_take (data, size_bytes);
}

gboolean
fl_image_save (cairo_surface_t *image, const char *comment, const char *path, GError **error)
{
  g_autofree char *lower_case = g_ascii_strdown (path, -1);
  g_autoptr (GBytes) contents = NULL;

  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    contents =
        (g_str_has_suffix (lower_case, ".png") ? fl_encode_png : fl_encode_bmp) (image, comment);
  if (contents == NULL)
    return fl_fail (error, FL_ERROR_OUTPUT, _ ("There is not enough memory for the picture."));
  return fl_file_replace (path, contents, error);
}
