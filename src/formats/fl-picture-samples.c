/* Reads a picture's samples into a buffer or an image, whatever format they came from. */
#include "fl-array.h"

#include <glib/gi18n.h>
#include <math.h>

/* An 8-bit sample times this is the 16-bit sample of the same brightness. */
#define WIDENING 257

guint8 *
fl_picture_allocate (FlArray *picture, FlType type, guint32 width, guint32 height, GError **error)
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

/* By the weights of ITU-R BT.601. */
static guint
get_brightness (const guint pixel[4])
{
  return (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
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
    pixel[0] = get_brightness (pixel);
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

/* Where a channel's sample is in a pixel of red, green, blue, alpha, brightness and zero. */
enum {
  RED,
  GREEN,
  BLUE,
  ALPHA,
  BRIGHTNESS,
  ZERO,
  N_SAMPLES
};

static guint
find_sample (const FlArray *picture, const FlChannelOrder *order, guint channel)
{
  gboolean has_alpha = picture->type.channels % 2 == 0;

  switch (order->channels[channel]) {
  case 'r':
    return strchr (order->channels, 'g') != NULL ? RED : BRIGHTNESS;
  case 'g':
    return GREEN;
  case 'b':
    return BLUE;
  case 'a':
    /* An image of alpha alone would otherwise be all opaque. */
    return has_alpha || channel > 0 || order->channels[1] != '\0' ? ALPHA : BRIGHTNESS;
  case 'x':
    return ZERO;
  default:
    return BRIGHTNESS;
  }
}

/* As tabulate_levels(), for one channel of an image. */
static guint64 *
tabulate_channel (guint white, const FlChannelType *type, guint channel)
{
  gboolean is_signed = type->class == FL_CHANNEL_SNORM || type->class == FL_CHANNEL_SIGNED;
  gboolean is_normalised = type->class == FL_CHANNEL_UNORM || type->class == FL_CHANNEL_SNORM;
  guint bits = type->packed_bits[0] > 0 ? type->packed_bits[channel]
                                        : 8 * fl_element_size (type->element) - is_signed;
  double most = ldexp (1, (int) bits) - 1;
  guint64 *levels;

  if (type->class == FL_CHANNEL_FLOAT)
    return tabulate_levels (white, type->element);
  /* Whole numbers are the samples as they are stored, if those fit. */
  if (!is_normalised)
    most = MIN (most, white);
  levels = g_new (guint64, white + 1);
  for (guint level = 0; level <= white; level++)
    levels[level] = (guint64) (level * most / white + 0.5);
  return levels;
}

static GBytes *
convert_to_image (const FlArray *picture, const FlBuffer *buffer)
{
  FlImageFormat format = buffer->image.format;
  guint channels = strlen (format.order->channels);
  gboolean is_packed = format.type->packed_bits[0] > 0;
  const void *samples = g_bytes_get_data (picture->values, NULL);
  void *values = g_malloc0 (fl_buffer_size (buffer));
  guint64 *levels[4];
  guint sources[4];

  for (guint i = 0; i < channels; i++) {
    levels[i] = tabulate_channel (get_white (picture), format.type, i);
    sources[i] = find_sample (picture, format.order, i);
  }
  for (gsize y = 0; y < picture->height; y++) {
    for (gsize x = 0; x < picture->width; x++) {
      gsize cell = y * buffer->width + x;
      guint pixel[N_SAMPLES] = { 0 };
      guint64 packed = 0;

      read_pixel (picture, samples, y * picture->width + x, 4, pixel);
      pixel[BRIGHTNESS] = get_brightness (pixel);
      for (guint i = 0; i < channels; i++) {
        guint64 level = levels[i][pixel[sources[i]]];

        if (is_packed)
          packed = packed << format.type->packed_bits[i] | level;
        else
          fl_element_store (buffer->element, values, cell * channels + i, level);
      }
      if (is_packed)
        fl_element_store (buffer->element, values, cell, packed);
    }
  }
  for (guint i = 0; i < channels; i++)
    g_free (levels[i]);
  return g_bytes_new_take (values, fl_buffer_size (buffer));
}

static GBytes *
fit_image (const FlArray *picture, FlBuffer *buffer, GError **error)
{
  guint padding = buffer->image.unused_columns;

  if (buffer->image.format.order == NULL) {
    FlImageFormat format;

    if (!fl_image_format_parse ("RGBA", needs_16_bits (picture) ? "UNORM_INT16" : "UNORM_INT8",
                                &format, error))
      return NULL;
    fl_buffer_set_image (buffer, buffer->image.type, format);
  }
  if (buffer->width == 0) {
    buffer->width = picture->width + padding;
    buffer->height = picture->height;
  }
  if (!fl_check_buffer_size (fl_buffer_size (buffer), error))
    return NULL;
  if (buffer->width - padding != picture->width || buffer->height != picture->height) {
    fl_fail (error, FL_ERROR_INPUT, _ ("The picture is %u×%u, but the image is %u×%u."),
             picture->width, picture->height, buffer->width - padding, buffer->height);
    return NULL;
  }
  return convert_to_image (picture, buffer);
}

static gboolean
holds_only_bytes (const FlStruct *layout)
{
  for (guint i = 0; i < layout->n_fields; i++)
    if (fl_element_size (layout->fields[i].type.element) != 1)
      return FALSE;
  return TRUE;
}

GBytes *
fl_picture_fit (const FlArray *picture, FlBuffer *buffer, GError **error)
{
  guint channels;

  if (fl_buffer_is_image (buffer))
    return fit_image (picture, buffer, error);
  if (buffer->fields != NULL && !holds_only_bytes (buffer->fields)) {
    fl_fail (error, FL_ERROR_INPUT, _ ("A picture fills only structs whose fields are bytes."));
    return NULL;
  }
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
