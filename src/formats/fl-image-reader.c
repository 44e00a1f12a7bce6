/* gdk-pixbuf no longer builds its BMP loader by default, so that one is read here. */
#include "fl-array.h"

#include <glib/gi18n.h>
#include <png.h>

#define FILE_HEADER_BYTES 14
#define INFO_HEADER_BYTES 40

enum {
  UNCOMPRESSED = 0,
  BIT_FIELDS = 3,
};

typedef struct {
  guint depth;
  guint32 masks[4];
  const guint8 *palette;
  guint palette_size;
} Layout;

static guint8 *
begin_picture (FlArray *array, guint64 width, guint64 height, GError **error)
{
  guint8 *pixels;

  if (!fl_check_buffer_size (MIN (width * height, G_MAXUINT32) * 4, error))
    return NULL;
  pixels = g_malloc0 (width * height * 4);
  *array = (FlArray){
    { FL_ELEMENT_UCHAR, 4 }, width, height, g_bytes_new_take (pixels, width * height * 4)
  };
  return pixels;
}

static guint32
field (const guint8 *data, gsize offset)
{
  return fl_element_load (FL_ELEMENT_UINT, data + offset, 0);
}

static void
read_pixel (const Layout *layout, const guint8 *row, gsize x, guint8 *rgba)
{
  guint32 bits = 0;

  if (layout->depth <= 8) {
    gsize index = row[x * layout->depth / 8] >> (8 - layout->depth - x * layout->depth % 8) &
                  ((1u << layout->depth) - 1);

    bits = index < layout->palette_size ? field (layout->palette, 4 * index) : 0;
  } else {
    memcpy (&bits, row + x * layout->depth / 8, layout->depth / 8);
  }
  for (int i = 0; i < 4; i++) {
    guint64 mask = layout->masks[i];

    rgba[i] = mask != 0 ? ((bits & mask) * 255 + mask / 2) / mask : 255;
  }
}

/* @data has at least the two headers. */
static gboolean
read_layout (const guint8 *data, gsize size_bytes, Layout *layout)
{
  gsize header_bytes = field (data, 14), after = FILE_HEADER_BYTES + header_bytes;

  *layout =
      (Layout){ fl_element_load (FL_ELEMENT_USHORT, data + 28, 0), { 0xff0000, 0xff00, 0xff } };
  if (header_bytes < INFO_HEADER_BYTES || after > size_bytes)
    return FALSE;
  if (layout->depth == 16)
    memcpy (layout->masks, (guint32[]){ 0x7c00, 0x3e0, 0x1f }, 3 * sizeof (guint32));
  if (field (data, 30) == BIT_FIELDS && size_bytes >= 70)
    memcpy (layout->masks, data + 54, (header_bytes >= 56 ? 4 : 3) * sizeof (guint32));
  layout->palette = data + after;
  layout->palette_size = MIN ((size_bytes - after) / 4, 256);
  return layout->depth == 24 || (layout->depth <= 32 && __builtin_popcount (layout->depth) == 1);
}

gboolean
fl_bmp_read (GBytes *file, FlArray *array, GError **error)
{
  gsize size_bytes;
  const guint8 *data = g_bytes_get_data (file, &size_bytes);
  guint64 width = 0, height = 0, stride = 1, start = 0;
  gboolean top_first = FALSE;
  guint8 *pixels;
  Layout layout;

  if (size_bytes >= FILE_HEADER_BYTES + INFO_HEADER_BYTES &&
      read_layout (data, size_bytes, &layout)) {
    if (field (data, 30) != UNCOMPRESSED && field (data, 30) != BIT_FIELDS)
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The BMP is compressed. Save it without compression, or as PNG."));
    width = field (data, 18);
    top_first = (gint32) field (data, 22) < 0;
    height = top_first ? -field (data, 22) : field (data, 22);
    stride = (width * layout.depth + 31) / 32 * 4;
    start = field (data, 10);
  }
  if (width == 0 || height == 0 || start > size_bytes || height > (size_bytes - start) / stride)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The BMP is damaged or cut short."));

  if ((pixels = begin_picture (array, width, height, error)) == NULL)
    return FALSE;
  for (gsize y = 0; y < height; y++)
    for (gsize x = 0; x < width; x++)
      read_pixel (&layout, data + start + (top_first ? y : height - 1 - y) * stride, x,
                  pixels + 4 * (y * width + x));
  return TRUE;
}

gboolean
fl_png_read (GBytes *file, FlArray *array, GError **error)
{
  png_image image = { .version = PNG_IMAGE_VERSION };
  g_autofree char *cause = NULL;
  guint8 *pixels;

  if (png_image_begin_read_from_memory (&image, g_bytes_get_data (file, NULL),
                                        g_bytes_get_size (file))) {
    image.format = PNG_FORMAT_RGBA;
    /* Sixteen-bit samples are scaled, not taken for linear light. */
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    if ((pixels = begin_picture (array, image.width, image.height, error)) == NULL) {
      png_image_free (&image);
      return FALSE;
    }
    if (png_image_finish_read (&image, NULL, pixels, 0, NULL))
      return TRUE;
  }
  cause = fl_text_to_line (image.message);
  return fl_fail (error, FL_ERROR_INPUT, _ ("The PNG is damaged or cut short: %s."), cause);
}
