#include "fl-image-file.h"

#include "fl-file.h"

#include <glib/gi18n.h>
#include <png.h>

#define BMP_FILE_HEADER_BYTES 14
#define BMP_INFO_HEADER_BYTES 40
#define PIXELS_PER_METRE 3780 /* 96 an inch. */

static guint8 *
put_little_endian (guint8 *at, guint32 value, guint size_bytes)
{
  for (guint i = 0; i < size_bytes; i++)
    *at++ = value >> 8 * i;
  return at;
}

static const guint32 *
get_row (cairo_surface_t *image, gsize y)
{
  return (const guint32 *) (cairo_image_surface_get_data (image) +
                            y * cairo_image_surface_get_stride (image));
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
    const guint32 *row = get_row (image, y);

    /* Rows run from the bottom up, and a pixel is blue, green, red. */
    at = file + pixel_offset + (height - 1 - y) * row_bytes;
    for (gsize x = 0; x < width; x++)
      at = put_little_endian (at, row[x], 3);
  }
  return g_bytes_new_take (file, size_bytes);
}

/* An error jumps out of this function, so it must own nothing. */
static void
write_png (png_struct *png, png_info *info, cairo_surface_t *image, const char *comment)
{
  int height = cairo_image_surface_get_height (image);
  png_text text = { .compression = PNG_TEXT_COMPRESSION_NONE,
                    .key = (char *) "Comment",
                    .text = (char *) comment };

  png_set_IHDR (png, info, cairo_image_surface_get_width (image), height, 8, PNG_COLOR_TYPE_RGB,
                PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (comment != NULL)
    png_set_text (png, info, &text, 1);
  png_write_info (png, info);

  /* A pixel of cairo's is the word 0x00rrggbb, in the machine's byte order. */
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_bgr (png);
  png_set_filler (png, 0, G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
  cairo_surface_flush (image);
  for (int y = 0; y < height; y++)
    png_write_row (png, (const png_byte *) get_row (image, y));
  png_write_end (png, NULL);
}

static gboolean
try_to_write_png (png_struct *png, png_info *info, cairo_surface_t *image, const char *comment)
{
  if (setjmp (png_jmpbuf (png)) != 0)
    return FALSE;
  write_png (png, info, image, comment);
  return TRUE;
}

static void
append_bytes (png_struct *png, png_byte *bytes, size_t size_bytes)
{
  g_byte_array_append (png_get_io_ptr (png), bytes, size_bytes);
}

/* With libpng, since cairo cannot store a comment. */
GBytes *
fl_encode_png (cairo_surface_t *image, const char *comment)
{
  g_autoptr (GByteArray) file = g_byte_array_new ();
  png_struct *png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_info *info = png_create_info_struct (png);
  gboolean is_written;

  png_set_write_fn (png, file, append_bytes, NULL);
  is_written = info != NULL && try_to_write_png (png, info, image, comment);
  png_destroy_write_struct (&png, &info);
  return is_written ? g_byte_array_free_to_bytes (g_steal_pointer (&file)) : NULL;
}

FlSize
fl_png_measure (GBytes *file)
{
  png_image image = { .version = PNG_IMAGE_VERSION };
  FlSize size = { 0 };

  if (png_image_begin_read_from_memory (&image, g_bytes_get_data (file, NULL),
                                        g_bytes_get_size (file)))
    size = (FlSize){ .width = image.width, .height = image.height };
  else
    g_debug ("This is no PNG: %s", image.message);
  png_image_free (&image);
  return size;
}

gboolean
fl_image_save (cairo_surface_t *image, const char *comment, const char *path, GError **error)
{
  g_autofree char *lower_case = g_ascii_strdown (path, -1);
  gboolean is_png = g_str_has_suffix (lower_case, ".png");
  g_autoptr (GBytes) contents = NULL;

  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    contents = is_png ? fl_encode_png (image, comment) : fl_encode_bmp (image, comment);
  if (contents == NULL)
    return fl_fail (error, FL_ERROR_OUTPUT, _ ("There is not enough memory for the picture."));
  return fl_file_replace (path, contents, error);
}
