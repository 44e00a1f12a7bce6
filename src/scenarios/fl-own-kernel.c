#include "fl-own-kernel.h"

#include "fl-palette.h"
#include "fl-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHADES 256

typedef struct {
  FlSimulation simulation;
  GPtrArray *guards; /* Two for each buffer. */
  guint32 palette[SHADES];
} Own;

typedef struct {
  const Own *self;
  const FlBuffer *buffer;
  const void *values;
  FlSize grid;
  double low;
  double gain;
  guint32 *pixels;
} Painting;

static void
add_guards (Own *self, const FlBuffer *buffer)
{
  gsize count = fl_guard_size (buffer) / fl_element_size (buffer->element);

  for (int after = FALSE; after <= TRUE; after++) {
    g_autofree char *name = g_strconcat (after ? "after-" : "before-", buffer->name, NULL);
    FlBuffer *guard = fl_buffer_new (name, buffer->element, 1, count, 1);
    void *poison = fl_buffer_define (guard);

    for (gsize i = 0; i < count; i++)
      fl_element_store (buffer->element, poison, i, fl_element_poison (buffer->element));
    g_ptr_array_add (self->guards, guard);
  }
}

const FlBuffer *
fl_own_simulation_get_guard (const FlSimulation *self, guint buffer, gboolean after)
{
  return g_ptr_array_index (((const Own *) self)->guards, 2 * buffer + after);
}

static const FlBuffer *
find_first_output (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT)
      return fl_case_buffer (work, i);
  return NULL;
}

FlSimulation *
fl_own_simulation_new (FlCase *work, const FlDeviceInfo *device, GError **error)
{
  static const FlColourStop stops[] = {
    { 0.0f, 0x0b1433 }, { 0.3f, 0x1b4f9c }, { 0.55f, 0x1f9bb5 },
    { 0.8f, 0x6fd6b4 }, { 1.0f, 0xeafbf0 },
  };
  const FlBuffer *shown = find_first_output (work);
  g_autoptr (FlSimulation) simulation = NULL;
  Own *self;

  if (shown == NULL) {
    fl_fail_at (error, work->origin, 0,
                _ ("No buffer is an output, so there is nothing to compare."));
    return NULL;
  }
  self = g_atomic_rc_box_new0 (Own);
  simulation = &self->simulation;
  *simulation =
      (FlSimulation){ { &fl_own_scenario, shown->width, shown->height }, fl_case_ref (work) };
  simulation->picture_width = fl_simulation_get_grid (simulation, shown).width;
  simulation->picture_height = fl_simulation_get_grid (simulation, shown).height;
  fl_palette_fill (self->palette, SHADES, stops, G_N_ELEMENTS (stops));
  self->guards = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_buffer_free);
  for (guint i = 0; i < work->buffers->len; i++)
    add_guards (self, fl_case_buffer (work, i));
  return device == NULL || fl_simulation_check_room (work, device, error)
             ? g_steal_pointer (&simulation)
             : NULL;
}

static void
clear (FlSimulation *simulation)
{
  g_ptr_array_unref (((Own *) simulation)->guards);
}

/* Poison of one byte is also an ordinary value. */
static gboolean
is_poison (FlElement element, guint64 bits)
{
  return fl_element_size (element) > 1 && bits == fl_element_poison (element);
}

static gboolean
is_colour (const FlBuffer *buffer)
{
  return buffer->channels == 3 || buffer->channels == 4;
}

static void
fit_range (Painting *painting, const void *values)
{
  const FlBuffer *buffer = painting->buffer;
  double low = INFINITY, high = -INFINITY;

  for (gsize i = 0; i < fl_buffer_elements (buffer); i++) {
    guint64 bits = fl_element_load (buffer->element, values, i);
    double value = fl_element_to_double (buffer->element, bits);

    if (isfinite (value) && !is_poison (buffer->element, bits) &&
        i % buffer->channels < (is_colour (buffer) ? 3 : 1)) {
      low = MIN (low, value);
      high = MAX (high, value);
    }
  }
  /* One value throughout gets a colour from the middle. */
  painting->low = high > low ? low : low - MAX (fabs (low), 1);
  painting->gain = SHADES / (high > low ? high - low : 2 * MAX (fabs (low), 1));
}

static guint32
colour_of (const Painting *painting, gsize cell, gsize x, gsize y)
{
  const FlBuffer *buffer = painting->buffer;
  guint32 levels = 0;

  if (cell >= fl_buffer_cells (buffer))
    return FL_OPAQUE | 0x1a1b22;
  for (guint channel = 0; channel < (is_colour (buffer) ? 3 : 1); channel++) {
    guint64 bits =
        fl_element_load (buffer->element, painting->values, cell * buffer->channels + channel);
    double value = fl_element_to_double (buffer->element, bits);

    if (is_poison (buffer->element, bits))
      return FL_OPAQUE | ((x + y) % 2 ? 0x3a3d48 : 0x2a2c35);
    if (isnan (value))
      return FL_OPAQUE | 0xb9b2a0;
    levels = levels << 8 |
             fl_palette_index ((float) CLAMP ((value - painting->low) * painting->gain, 0, SHADES),
                               SHADES - 1);
  }
  /* Muted, since the brightest colours are kept for faults. */
  return is_colour (buffer) ? fl_colour_mix (levels, 0x30343f, 56)
                            : painting->self->palette[levels];
}

static void
paint_rows (gsize begin, gsize end, gpointer data)
{
  const Painting *painting = data;
  gsize width = painting->self->simulation.picture_width,
        height = painting->self->simulation.picture_height;

  for (gsize y = begin; y < end; y++)
    for (gsize x = 0; x < width; x++)
      painting->pixels[y * width + x] =
          colour_of (painting,
                     y * painting->grid.height / height * painting->grid.width +
                         x * painting->grid.width / width,
                     x, y);
}

static void
paint_buffer (const FlSimulation *simulation, const FlBuffer *buffer, const void *values,
              const void *expected, guint32 *pixels)
{
  Painting painting = { (const Own *) simulation, buffer, values,
                        fl_simulation_get_grid (simulation, buffer), .pixels = pixels };

  fit_range (&painting, expected);
  fl_parallel_for (simulation->picture_height, 64, paint_rows, &painting);
}

const FlScenario fl_own_scenario = {
  .id = "case",
  .title = N_ ("Your kernel"),
  .summary = N_ ("Any OpenCL C kernel, checked against the CPU with no host code"),
  .short_run_frames = 10,
  .clear = clear,
  .paint_buffer = paint_buffer,
};
