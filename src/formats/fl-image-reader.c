/* Reads a picture's samples into a buffer, whatever format they came from. */
#include "fl-array.h"

#include <glib/gi18n.h>

/* An 8-bit sample times this is the 16-bit sample of the same brightness. */
#define WIDENING 257

guint8 *
fl_image_allocate (FlArray *picture, FlType type, guint32 width, guint32 height, GError **error)
{
  guint64 pixels = MIN ((guint64) width * height, G_MAXUINT64 / 8);
  guint8 *samples;

  /* A buffer without a type takes four bytes for each pixel, even of a grey picture. */
  if (!fl_check_buffer_size (pixels * MAX (fl_type_size (type), 4), error))
    return NULL;
  samples = g_malloc0 (pixels * fl_type_size (type));
  *picture = (FlArray){
    .type = type,
    .width = width,
    .height = height,
    .values = g_bytes_new_take (samples, pixels * fl_type_size (type)),
    .is_picture = TRUE,
  };
  return samples;
}

static guint
get_white (const FlArray *picture)
{
  return picture->type.element == FL_ELEMENT_USHORT ? G_MAXUINT16 : G_MAXUINT8;
}

static gboolean
needs_16_bits (const FlArray *picture)
{
  gsize size_bytes;
  const guint16 *samples = g_bytes_get_data (picture->values, &size_bytes);

  if (picture->type.element != FL_ELEMENT_USHORT)
    return FALSE;
  for (gsize i = 0; i < size_bytes / 2; i++)
    if (samples[i] % WIDENING != 0)
      return TRUE;
  return FALSE;
}

/* Returns, for each value that a sample can have, the bits of the element that it becomes. */
static guint64 *
tabulate_levels (guint white, FlElement element)
{
  guint64 *levels = g_new (guint64, white + 1);

  for (guint level = 0; level <= white; level++) {
    if (fl_element_is_float (element))
      levels[level] = fl_element_from_double (element, (double) level / white);
    else if (white == G_MAXUINT16 && fl_element_size (element) == 1)
      levels[level] = (level + WIDENING / 2) / WIDENING;
    else
      levels[level] = level;
  }
  return levels;
}

/* Gives @channels samples, in the order that FlArray describes. */
static void
read_pixel (const FlArray *picture, const void *samples, gsize index, guint channels,
            guint pixel[4])
{
  guint stored = picture->type.channels;
  gboolean is_grey = stored <= 2;
  gboolean has_alpha = stored % 2 == 0;
  guint from[4] = { 0 };

  for (guint i = 0; i < stored; i++)
    from[i] = fl_element_load (picture->type.element, samples, index * stored + i);
  for (guint i = 0; i < 3; i++)
    pixel[i] = from[is_grey ? 0 : i];
  pixel[3] = has_alpha ? from[stored - 1] : get_white (picture);

  if (channels <= 2) {
    /* The brightness, by the weights of ITU-R BT.601. */
    pixel[0] = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
    pixel[1] = pixel[3];
  }
}

static GBytes *
convert (const FlArray *picture, const FlBuffer *buffer, guint channels)
{
  g_autofree guint64 *levels = tabulate_levels (get_white (picture), buffer->element);
  const void *samples = g_bytes_get_data (picture->values, NULL);
  gsize pixels = (gsize) picture->width * picture->height;
  void *values = g_malloc (fl_buffer_size (buffer));

  for (gsize i = 0; i < pixels; i++) {
    guint pixel[4];

    read_pixel (picture, samples, i, channels, pixel);
    for (guint channel = 0; channel < channels; channel++)
      fl_element_store (buffer->element, values, i * channels + channel, levels[pixel[channel]]);
  }
  return g_bytes_new_take (values, fl_buffer_size (buffer));
}

/* Returns how many numbers @buffer has for each pixel, or 0 if the picture does not fit it. */
static guint
count_channels (const FlArray *picture, const FlBuffer *buffer, GError **error)
{
  gsize pixels = (gsize) picture->width * picture->height;
  gsize count = fl_buffer_elements (buffer);
  gsize channels = count % pixels == 0 ? count / pixels : 0;
  gboolean is_grey_and_alpha = channels == 2 && picture->type.channels == 2;

  if (buffer->padded && channels != 4) {
    fl_fail (error, FL_ERROR_INPUT,
             _ ("The picture is %u×%u, so the buffer needs %zu vectors of three; it has %zu."),
             picture->width, picture->height, pixels, fl_buffer_cells (buffer));
    return 0;
  }
  if (channels == 1 || channels == 3 || channels == 4 || is_grey_and_alpha)
    return channels;
  fl_fail (error, FL_ERROR_INPUT,
           _ ("The picture is %u×%u, so the buffer needs 1, 3 or 4 numbers for each of %zu "
              "pixels; it has %zu in all."),
           picture->width, picture->height, pixels, count);
  return 0;
}

GBytes *
fl_image_fit (const FlArray *picture, FlBuffer *buffer, GError **error)
{
  guint channels;

  if (buffer->channels == 0 && needs_16_bits (picture)) {
    fl_fail (error, FL_ERROR_INPUT,
             _ ("The picture has 16-bit samples, which uchar4 would round. Give the buffer a type, "
                "such as ushort, ushort4 or float4."));
    return NULL;
  }
  if (buffer->channels == 0)
    fl_buffer_set_type (buffer, (FlType){ .element = FL_ELEMENT_UCHAR, .channels = 4 });
  if (buffer->width == 0) {
    /* A single column is a flat list. */
    buffer->width = picture->width == 1 ? picture->height : picture->width;
    buffer->height = picture->width == 1 ? 1 : picture->height;
  }
  if (!fl_check_buffer_size (fl_buffer_size (buffer), error))
    return NULL;

  channels = count_channels (picture, buffer, error);
  return channels != 0 ? convert (picture, buffer, channels) : NULL;
}
