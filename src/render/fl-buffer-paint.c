#include "fl-buffer-paint.h"

#include "fl-component.h"
#include "fl-palette.h"
#include "fl-parallel.h"

#include <math.h>

#define SHADES 256
#define MAX_SAMPLED_PIXELS 65537

/* Floats from 0 to 1 are a picture as they are. Filters overshoot that range a little. */
#define PICTURE_LEAST (-0.5)
#define PICTURE_GREATEST 2.0
#define DARKEST_PICTURE 0.02

typedef enum {
  STYLE_SCALE,  /* One component, on the colour scale. */
  STYLE_MUTED,  /* Three, as a dull red, green and blue: the brightest colours mark faults. */
  STYLE_PICTURE /* Three, in true colour. */
} Style;

typedef struct {
  gboolean is_present; /* Otherwise it is black. */
  FlComponent component;
  guint64 poison;
  double low;
  double gain;
} Channel;

typedef struct {
  const FlBufferPainting *painting;
  gsize cell_size;
  Style style;
  Channel channels[3];
  guint32 palette[SHADES];
  guint32 *pixels;
} Painter;

static void
take_channel (Painter *self, guint channel, guint component)
{
  const FlBuffer *buffer = self->painting->buffer;

  self->channels[channel] = (Channel){ .is_present = TRUE,
                                       .component = fl_buffer_get_component (buffer, component),
                                       .poison = fl_buffer_get_value_poison (buffer, component) };
}

/* An image with one colour channel, such as a plane of a video, is grey. */
static void
choose_image_channels (Painter *self)
{
  const char *order = self->painting->buffer->image.format.order->channels;
  gboolean is_grey = strchr (order, 'g') == NULL;

  self->style = STYLE_PICTURE;
  for (guint i = 0; i < 3; i++) {
    const char *found = is_grey ? order : strchr (order, "rgb"[i]);

    if (found != NULL)
      take_channel (self, i, found - order);
  }
}

/* A struct is shown by its first field. */
static void
choose_buffer_channels (Painter *self)
{
  const FlBuffer *buffer = self->painting->buffer;
  guint lanes = buffer->fields != NULL ? buffer->fields->fields[0].type.channels : buffer->channels;
  gboolean is_colour = lanes == 3 || lanes == 4;

  self->style = is_colour ? STYLE_MUTED : STYLE_SCALE;
  for (guint i = 0; i < (is_colour ? 3 : 1); i++)
    take_channel (self, i, i);
}

/* Poison of one byte is also an ordinary value. */
static gboolean
is_poison (const Channel *channel, guint64 bits)
{
  return bits == channel->poison && channel->component.bits == 0 &&
         fl_element_size (channel->component.element) > 1;
}

static void
measure_range (const Painter *self, double *low, double *high)
{
  const FlBuffer *buffer = self->painting->buffer;
  gsize cells = fl_buffer_cells (buffer);
  gsize step = fl_buffer_is_image (buffer) ? (cells / MAX_SAMPLED_PIXELS) | 1 : 1;

  *low = INFINITY;
  *high = -INFINITY;
  for (gsize cell = 0; cell < cells; cell += step) {
    const guint8 *bytes = (const guint8 *) self->painting->expected + cell * self->cell_size;

    for (const Channel *channel = self->channels; channel < self->channels + 3; channel++) {
      guint64 bits;
      double value;

      if (!channel->is_present)
        continue;
      bits = fl_component_load (&channel->component, bytes);
      value = fl_element_to_double (channel->component.element, bits);
      if (isfinite (value) && !is_poison (channel, bits)) {
        *low = MIN (*low, value);
        *high = MAX (*high, value);
      }
    }
  }
}

static void
set_range (Channel *channel, double low, double high)
{
  channel->low = low;
  channel->gain = SHADES / (high - low);
}

static void
choose_range (Painter *self)
{
  const FlBuffer *buffer = self->painting->buffer;
  gboolean is_image = fl_buffer_is_image (buffer);
  double low, high;

  if (is_image && buffer->image.format.type->class == FL_CHANNEL_UNORM) {
    for (Channel *channel = self->channels; channel < self->channels + 3; channel++)
      set_range (channel, 0, (double) fl_buffer_get_normalized_one (buffer, &channel->component));
    return;
  }

  measure_range (self, &low, &high);
  if (is_image && buffer->element == FL_ELEMENT_UCHAR) {
    low = 0;
    high = G_MAXUINT8;
  } else if (is_image && fl_element_is_float (buffer->element) && low >= PICTURE_LEAST &&
             high <= PICTURE_GREATEST && high >= DARKEST_PICTURE) {
    low = 0;
    high = 1;
  } else if (!(high > low)) {
    /* One value throughout gets a colour from the middle. */
    double reach = MAX (fabs (low), 1);

    high = low + reach;
    low -= reach;
  }
  for (guint i = 0; i < 3; i++)
    set_range (&self->channels[i], low, high);
}

/* Four bytes of poison in a row are no accident, even in a pixel of narrow channels. */
static gboolean
is_unwritten_pixel (const Painter *self, const guint8 *bytes)
{
  const FlBuffer *buffer = self->painting->buffer;
  guint64 poison = fl_element_poison (buffer->element);

  if (self->style != STYLE_PICTURE || self->cell_size < 4)
    return FALSE;
  for (guint i = 0; i < buffer->channels; i++)
    if (fl_element_load (buffer->element, bytes, i) != poison)
      return FALSE;
  return TRUE;
}

static guint32
colour_of_cell (const Painter *self, const guint8 *bytes, guint32 unwritten_colour)
{
  guint32 levels = 0;

  if (is_unwritten_pixel (self, bytes))
    return unwritten_colour;
  for (guint i = 0; i < (self->style == STYLE_SCALE ? 1 : 3); i++) {
    const Channel *channel = &self->channels[i];
    guint64 bits;
    double value;

    levels <<= 8;
    if (!channel->is_present)
      continue;
    bits = fl_component_load (&channel->component, bytes);
    value = fl_element_to_double (channel->component.element, bits);
    if (self->style != STYLE_PICTURE && is_poison (channel, bits))
      return unwritten_colour;
    if (isnan (value))
      return FL_OPAQUE | 0xb9b2a0;
    value = (value - channel->low) * channel->gain;
    levels |= fl_palette_index ((float) CLAMP (value, 0, SHADES), SHADES - 1);
  }
  if (self->style == STYLE_SCALE)
    return self->palette[levels];
  return self->style == STYLE_MUTED ? fl_colour_mix (levels, 0x30343f, 56) : FL_OPAQUE | levels;
}

static void
paint_rows (gsize begin, gsize end, gpointer data)
{
  const Painter *self = data;
  const FlBufferPainting *painting = self->painting;
  gsize width = painting->picture_width, cells = fl_buffer_cells (painting->buffer);

  for (gsize y = begin; y < end; y++) {
    gsize first_cell = y * painting->rows / painting->picture_height * painting->columns;

    for (gsize x = 0; x < width; x++) {
      gsize cell = first_cell + x * painting->columns / width;
      guint32 chequer = FL_OPAQUE | ((x + y) % 2 ? 0x3a3d48 : 0x2a2c35);
      guint32 colour = FL_OPAQUE | 0x1a1b22;

      if (cell < cells)
        colour = colour_of_cell (self, (const guint8 *) painting->values + cell * self->cell_size,
                                 chequer);
      self->pixels[y * width + x] = colour;
    }
  }
}

void
fl_buffer_paint (const FlBufferPainting *painting, guint32 *pixels)
{
  static const FlColourStop stops[] = {
    { 0.0f, 0x0b1433 }, { 0.3f, 0x1b4f9c }, { 0.55f, 0x1f9bb5 },
    { 0.8f, 0x6fd6b4 }, { 1.0f, 0xeafbf0 },
  };
  Painter self = { .painting = painting,
                   .cell_size = fl_buffer_cell_size (painting->buffer),
                   .pixels = pixels };

  fl_palette_fill (self.palette, SHADES, stops, G_N_ELEMENTS (stops));
  if (fl_buffer_is_image (painting->buffer))
    choose_image_channels (&self);
  else
    choose_buffer_channels (&self);
  choose_range (&self);
  fl_parallel_for (painting->picture_height, 64, paint_rows, &self);
}
