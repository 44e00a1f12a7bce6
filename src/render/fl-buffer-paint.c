#include "fl-buffer-paint.h"

#include "fl-component.h"
#include "fl-palette.h"
#include "fl-parallel.h"

#include <math.h>

#define SHADES 256
#define MUTING_COLOUR 0x30343f
#define MUTING_WEIGHT 56

/* Of larger buffers, the range is that of a sample. */
#define MAX_SAMPLED_PIXELS 65537
#define MAX_MEASURED_CELLS 262144
#define SAMPLED_CELLS 16385

/* A value is an outlier if it lies further from the bulk than so many times the bulk's own spread.
 * The bulk is judged from a sample. */
#define OUTLIER_SPREADS 4
#define MAX_SAMPLED_CELLS 2047

/* The share of the scale that is kept for outliers, so that they differ from the bulk's ends. */
#define OUTLIER_ROOM 0.125

/* Floats from 0 to 1 are a picture as they are. Filters overshoot that range a little. */
#define PICTURE_LEAST (-0.5)
#define PICTURE_GREATEST 2.0
#define DARKEST_PICTURE 0.02

/* Vectors of bytes that all stay below this are more likely labels than a photograph. */
#define DARKEST_BYTE_PICTURE 32

typedef enum {
  STYLE_SCALE,  /* One component, on the colour scale. */
  STYLE_MUTED,  /* Three, as a dull red, green and blue: the brightest colours mark faults. */
  STYLE_PICTURE /* Three, in true colour. */
} Style;

typedef struct {
  gboolean is_present; /* Otherwise it is black. */
  FlComponent component;
  guint64 poison;
  gboolean shows_poison; /* Poison of one byte is also an ordinary value. */
  double low;
  double gain;
} Channel;

typedef struct {
  double low;
  double high;
} Range;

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
  FlComponent taken = fl_buffer_get_component (buffer, component);

  self->channels[channel] =
      (Channel){ .is_present = TRUE,
                 .component = taken,
                 .shows_poison = taken.bits == 0 && fl_element_size (taken.element) > 1,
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

static void
choose_one_channel (Painter *self, guint component)
{
  gboolean is_image = fl_buffer_is_image (self->painting->buffer);

  self->style = is_image ? STYLE_PICTURE : STYLE_SCALE;
  for (guint i = 0; i < (is_image ? 3 : 1); i++)
    take_channel (self, i, component);
}

FL_INLINE gboolean
is_poison (const Channel *channel, guint64 bits)
{
  return bits == channel->poison && channel->shows_poison;
}

/* Pictures of floats are the largest, so they take no call. */
FL_INLINE double
load_value (const Channel *channel, const guint8 *cell, guint64 *bits)
{
  guint32 float_bits;
  float value;

  if (channel->component.element != FL_ELEMENT_FLOAT) {
    *bits = fl_component_load (&channel->component, cell);
    return fl_element_to_double (channel->component.element, *bits);
  }
  memcpy (&float_bits, cell + channel->component.offset_bytes, sizeof float_bits);
  memcpy (&value, &float_bits, sizeof value);
  *bits = float_bits;
  return value;
}

/* FALSE if the channel has no expected value there that could be on the scale. */
static inline gboolean
load_expected (const Painter *self, const Channel *channel, gsize cell, double *value)
{
  guint64 bits;

  if (!channel->is_present)
    return FALSE;
  *value = load_value (channel, (const guint8 *) self->painting->expected + cell * self->cell_size,
                       &bits);
  return isfinite (*value) && !is_poison (channel, bits);
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* In ascending order. Each counts once, so that neither a background nor a marker such as FLT_MAX
 * outweighs the rest, however many cells hold it. */
static GArray *
sample_distinct_values (const Painter *self)
{
  gsize cells = fl_buffer_cells (self->painting->buffer);
  GArray *sample = g_array_new (FALSE, FALSE, sizeof (double));
  guint n_distinct = 0;
  double value;

  for (gsize cell = 0; cell < cells; cell += (cells / MAX_SAMPLED_CELLS) | 1)
    for (guint i = 0; i < 3; i++)
      if (load_expected (self, &self->channels[i], cell, &value))
        g_array_append_val (sample, value);
  g_array_sort (sample, compare_doubles);
  for (guint i = 0; i < sample->len; i++) {
    value = g_array_index (sample, double, i);
    if (n_distinct == 0 || value != g_array_index (sample, double, n_distinct - 1))
      g_array_index (sample, double, n_distinct++) = value;
  }
  return g_array_set_size (sample, n_distinct);
}

/* What lies outside the result is an outlier. */
static Range
find_fences (const Painter *self)
{
  g_autoptr (GArray) sample = sample_distinct_values (self);
  const double *values = (const double *) sample->data;
  guint trimmed = sample->len > 2 ? 1 + sample->len / 100 : 0;
  Range bulk;
  double spread;

  if (sample->len < 2)
    return (Range){ -INFINITY, INFINITY };
  bulk = (Range){ values[trimmed], values[sample->len - 1 - trimmed] };
  spread = bulk.high - bulk.low;
  /* Of three values, the bulk is the middle one and its nearer neighbour. */
  if (sample->len == 3)
    spread = MIN (values[1] - values[0], values[2] - values[1]);
  return (Range){ bulk.low - OUTLIER_SPREADS * spread, bulk.high + OUTLIER_SPREADS * spread };
}

static gsize
choose_step (const FlBuffer *buffer)
{
  gsize cells = fl_buffer_cells (buffer);

  if (cells > MAX_MEASURED_CELLS)
    return (cells / SAMPLED_CELLS) | 1;
  return fl_buffer_is_image (buffer) ? (cells / MAX_SAMPLED_PIXELS) | 1 : 1;
}

/* Leaves out outliers, since one of them would give all other cells the same colour. */
static void
measure_range (const Painter *self, double *low, double *high)
{
  const FlBuffer *buffer = self->painting->buffer;
  gsize cells = fl_buffer_cells (buffer);
  gsize step = choose_step (buffer);
  Range fences = find_fences (self);
  Range all = { INFINITY, -INFINITY };
  Range inside = all;
  double room;

  for (gsize cell = 0; cell < cells; cell += step) {
    for (guint i = 0; i < 3; i++) {
      double value;

      if (!load_expected (self, &self->channels[i], cell, &value))
        continue;
      all = (Range){ MIN (all.low, value), MAX (all.high, value) };
      if (value >= fences.low && value <= fences.high)
        inside = (Range){ MIN (inside.low, value), MAX (inside.high, value) };
    }
  }
  room = OUTLIER_ROOM * (inside.high - inside.low);
  *low = all.low < inside.low ? inside.low - room : inside.low;
  *high = all.high > inside.high ? inside.high + room : inside.high;
}

static void
set_range (Channel *channel, double low, double high)
{
  channel->low = low;
  channel->gain = SHADES / MIN (high - low, G_MAXDOUBLE);
}

gboolean
fl_buffer_looks_like_picture (const FlBuffer *buffer)
{
  if (buffer->height == 1 || buffer->fields != NULL)
    return FALSE;
  return fl_buffer_is_image (buffer) || buffer->channels == 3 || buffer->channels == 4;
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
  if (self->style == STYLE_MUTED && fl_buffer_looks_like_picture (buffer) &&
      buffer->element == FL_ELEMENT_UCHAR && high >= DARKEST_BYTE_PICTURE)
    self->style = STYLE_PICTURE;
  if (self->style == STYLE_PICTURE && buffer->element == FL_ELEMENT_UCHAR) {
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

FL_INLINE guint32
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
    value = load_value (channel, bytes, &bits);
    if (self->style != STYLE_PICTURE && is_poison (channel, bits))
      return unwritten_colour;
    if (isnan (value))
      return FL_OPAQUE | 0xb9b2a0;
    value = (value - channel->low) * channel->gain;
    levels |= fl_palette_index ((float) CLAMP (value, 0, SHADES), SHADES - 1);
  }
  if (self->style == STYLE_SCALE)
    return self->palette[levels];
  return self->style == STYLE_MUTED ? fl_colour_mix (levels, MUTING_COLOUR, MUTING_WEIGHT)
                                    : FL_OPAQUE | levels;
}

/* A row of float4 cells, in a loop that is vectorised. Returns FALSE if one of them has a NaN, as
 * poison is, and must be painted otherwise. */
FL_VECTORISED static gboolean
paint_float4_row (const Painter *self, const float *values, gsize width, guint32 *restrict pixels)
{
  double low = self->channels[0].low;
  double gain = self->channels[0].gain;
  guint n_nans = 0;

  for (gsize x = 0; x < width; x++) {
    guint32 levels = 0;

    for (guint i = 0; i < 3; i++) {
      float level = (float) ((values[4 * x + i] - low) * gain);

      n_nans += values[4 * x + i] != values[4 * x + i];
      levels = levels << 8 | fl_palette_index (level, SHADES - 1);
    }
    pixels[x] = fl_colour_mix (levels, MUTING_COLOUR, MUTING_WEIGHT);
  }
  return n_nans == 0;
}

static gboolean
has_float4_rows (const Painter *self)
{
  const FlBufferPainting *painting = self->painting;
  const FlBuffer *buffer = painting->buffer;

  return self->style == STYLE_MUTED && buffer->fields == NULL &&
         buffer->element == FL_ELEMENT_FLOAT && buffer->channels == 4 &&
         painting->columns == painting->picture_width;
}

static void
paint_rows (gsize begin, gsize end, gpointer data)
{
  const Painter *self = data;
  const FlBufferPainting *painting = self->painting;
  gsize width = painting->picture_width, cells = fl_buffer_cells (painting->buffer);

  for (gsize y = begin; y < end; y++) {
    gsize first_cell = y * painting->rows / painting->picture_height * painting->columns;

    if (has_float4_rows (self) && first_cell + width <= cells &&
        paint_float4_row (self, (const float *) painting->values + 4 * first_cell, width,
                          self->pixels + y * width))
      continue;
    for (gsize x = 0; x < width; x++) {
      gsize cell = first_cell + (painting->columns == width ? x : x * painting->columns / width);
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
  if (painting->channel > 0 && painting->channel <= fl_buffer_count_components (painting->buffer))
    choose_one_channel (&self, painting->channel - 1);
  else if (fl_buffer_is_image (painting->buffer))
    choose_image_channels (&self);
  else
    choose_buffer_channels (&self);
  choose_range (&self);
  fl_parallel_for (painting->picture_height, 16, paint_rows, &self);
}
