/* gdk-pixbuf decodes run-length and OS/2 files. It is not given the others: its BMP loader is
 * optional, and it reads neither 2-bit pixels nor every bit field by value. */
#include "fl-array.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gi18n.h>

#define FILE_HEADER_BYTES 14
#define OS2_HEADER_BYTES 12
#define INFO_HEADER_BYTES 40
#define RGBA ((FlType){ FL_ELEMENT_UCHAR, 4 })

enum {
  UNCOMPRESSED = 0,
  RLE_8 = 1,
  RLE_4 = 2,
  BIT_FIELDS = 3,
};

typedef struct {
  guint32 info_bytes;
  guint32 width;
  guint32 height;
  gboolean top_first;
  guint depth;
  guint32 compression;
  guint32 pixels_offset;
  guint32 compressed_bytes;
} Header;

typedef struct {
  guint depth;
  guint32 masks[4];
  const guint8 *palette;
  guint palette_size;
} Layout;

static gboolean
fail_as_damaged (GError **error)
{
  return fl_fail (error, FL_ERROR_INPUT, _ ("The BMP is damaged or cut short."));
}

static guint32
field (const guint8 *data, gsize offset)
{
  return fl_element_load (FL_ELEMENT_UINT, data + offset, 0);
}

static guint16
short_field (const guint8 *data, gsize offset)
{
  return fl_element_load (FL_ELEMENT_USHORT, data + offset, 0);
}

static gboolean
read_header (const guint8 *data, gsize size_bytes, Header *header)
{
  if (size_bytes < FILE_HEADER_BYTES + OS2_HEADER_BYTES)
    return FALSE;
  header->pixels_offset = field (data, 10);
  header->info_bytes = field (data, 14);
  if (header->pixels_offset > size_bytes || header->info_bytes > size_bytes - FILE_HEADER_BYTES)
    return FALSE;

  if (header->info_bytes == OS2_HEADER_BYTES) {
    header->width = short_field (data, 18);
    header->height = short_field (data, 20);
    header->depth = short_field (data, 24);
  } else if (header->info_bytes >= INFO_HEADER_BYTES) {
    header->width = field (data, 18);
    header->top_first = (gint32) field (data, 22) < 0;
    header->height = header->top_first ? -field (data, 22) : field (data, 22);
    header->depth = short_field (data, 28);
    header->compression = field (data, 30);
    header->compressed_bytes = field (data, 34);
  }
  return header->width > 0 && header->height > 0;
}

static guint64
get_stride (const Header *header)
{
  return ((guint64) header->width * header->depth + 31) / 32 * 4;
}

static gboolean
is_run_length (const Header *header)
{
  return header->compression == RLE_8 || header->compression == RLE_4;
}

/* gdk-pixbuf would leave the missing rows black, and say nothing. */
static gboolean
has_all_pixels (GBytes *file, const Header *header)
{
  gsize left_bytes = g_bytes_get_size (file) - header->pixels_offset;
  gboolean is_power_of_two = __builtin_popcount (header->depth) == 1;

  if (header->depth != 24 && !(is_power_of_two && header->depth <= 32))
    return FALSE;
  if (!is_run_length (header))
    return header->height <= left_bytes / get_stride (header);
  if (header->compressed_bytes != 0)
    return header->compressed_bytes <= left_bytes;
  /* Some writers leave that size out; then the mark that ends the picture must end the file. */
  return memcmp (g_bytes_get_region (file, 1, g_bytes_get_size (file) - 2, 2), "\0\1", 2) == 0;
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

static Layout
read_layout (const guint8 *data, gsize size_bytes, const Header *header)
{
  gsize palette_offset = (gsize) FILE_HEADER_BYTES + header->info_bytes;
  gsize n_masks = header->info_bytes >= 56 ? 4 : 3;
  Layout layout = {
    .depth = header->depth,
    .masks = { 0xff0000, 0xff00, 0xff },
    .palette = data + palette_offset,
    .palette_size = MIN ((size_bytes - palette_offset) / 4, 256),
  };

  if (header->depth == 16)
    memcpy (layout.masks, (guint32[]){ 0x7c00, 0x3e0, 0x1f }, 3 * sizeof (guint32));
  if (header->compression == BIT_FIELDS && size_bytes >= 70)
    memcpy (layout.masks, data + 54, n_masks * sizeof (guint32));
  return layout;
}

static gboolean
read_uncompressed (GBytes *file, const Header *header, FlArray *array, GError **error)
{
  gsize size_bytes;
  const guint8 *data = g_bytes_get_data (file, &size_bytes);
  Layout layout = read_layout (data, size_bytes, header);
  guint8 *pixels = fl_picture_allocate (array, RGBA, header->width, header->height, error);

  if (pixels == NULL)
    return FALSE;

  for (gsize y = 0; y < header->height; y++) {
    gsize stored_y = header->top_first ? y : header->height - 1 - y;
    const guint8 *row = data + header->pixels_offset + stored_y * get_stride (header);

    for (gsize x = 0; x < header->width; x++)
      read_pixel (&layout, row, x, pixels + 4 * (y * header->width + x));
  }
  return TRUE;
}

static GdkPixbuf *
load_pixbuf (GBytes *file, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type ("bmp", &cause);

  if (loader == NULL) {
    g_debug ("No BMP loader: %s", cause->message);
    fl_fail (error, FL_ERROR_INPUT,
             _ ("This kind of BMP needs gdk-pixbuf’s BMP loader, which is not installed. Save the "
                "picture as PNG."));
    return NULL;
  }
  /* A failed write closes the loader. */
  if (!gdk_pixbuf_loader_write_bytes (loader, file, &cause) ||
      !gdk_pixbuf_loader_close (loader, &cause) || gdk_pixbuf_loader_get_pixbuf (loader) == NULL) {
    g_debug ("gdk-pixbuf refuses the BMP: %s", cause != NULL ? cause->message : "no picture");
    fail_as_damaged (error);
    return NULL;
  }
  return g_object_ref (gdk_pixbuf_loader_get_pixbuf (loader));
}

static gboolean
read_with_pixbuf (GBytes *file, const Header *header, FlArray *array, GError **error)
{
  guint8 *pixels = fl_picture_allocate (array, RGBA, header->width, header->height, error);
  g_autoptr (GdkPixbuf) pixbuf = pixels != NULL ? load_pixbuf (file, error) : NULL;
  gsize channels;

  if (pixbuf == NULL)
    return FALSE;
  if ((guint32) gdk_pixbuf_get_width (pixbuf) != header->width ||
      (guint32) gdk_pixbuf_get_height (pixbuf) != header->height)
    return fail_as_damaged (error);

  /* These kinds of BMP have no alpha. A pixel that the runs skip is black. */
  memset (pixels, 255, g_bytes_get_size (array->values));
  channels = gdk_pixbuf_get_n_channels (pixbuf);
  for (gsize y = 0; y < header->height; y++) {
    const guint8 *row = gdk_pixbuf_read_pixels (pixbuf) + y * gdk_pixbuf_get_rowstride (pixbuf);

    for (gsize x = 0; x < header->width; x++)
      memcpy (pixels + 4 * (y * header->width + x), row + x * channels, 3);
  }
  return TRUE;
}

gboolean
fl_bmp_read (GBytes *file, FlArray *array, GError **error)
{
  Header header = { 0 };

  if (!read_header (g_bytes_get_data (file, NULL), g_bytes_get_size (file), &header))
    return fail_as_damaged (error);
  if (header.compression > BIT_FIELDS)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The BMP has compression method %u, which cannot be read. Save it as PNG."),
                    header.compression);
  if (!has_all_pixels (file, &header))
    return fail_as_damaged (error);

  if (is_run_length (&header) || header.info_bytes == OS2_HEADER_BYTES)
    return read_with_pixbuf (file, &header, array, error);
  return read_uncompressed (file, &header, array, error);
}
