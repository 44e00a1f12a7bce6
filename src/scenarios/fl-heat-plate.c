#include "fl-heat-plate.h"

#include "fl-palette.h"
#include "fl-parallel.h"

#include <math.h>

#define TASK_CELLS 65536
#define ISOTHERMS 22

/* The rise above ambient that is painted halfway up the palette. */
#define MIDDLE_RISE 230.0f

enum {
  INSULATOR = 0,
  CERAMIC = 3,
  STEEL = 56,
  COPPER = 255,
};

typedef struct {
  guint8 conductivity;
  guint8 heater;
} Material;

/* How far round from the nearest of @count evenly spaced spokes, in units of length. */
static float
from_spoke (float radius, float angle, float count, float turn)
{
  float spokes = angle * count / (2 * (float) G_PI) + turn;

  return fabsf (spokes - roundf (spokes)) * 2 * (float) G_PI / count * radius;
}

/* A furnace inside two broken insulating rings, with copper bars that lead through the gaps.
 * The plate reaches from -1 to 1; @wall is half a ring's thickness. */
static Material
material_at (float x, float y, float wall)
{
  float radius = hypotf (x, y), angle = atan2f (y, x);
  float inner = from_spoke (radius, angle, 3, 0.75f), outer = from_spoke (radius, angle, 6, 0);

  if (radius < 0.1f)
    return (Material){ COPPER, 255 };
  if (hypotf (fabsf (x) - 0.8f, fabsf (y) - 0.8f) < 0.055f)
    return x * y > 0 ? (Material){ COPPER, 200 } : (Material){ COPPER, 110 };
  if ((fabsf (radius - 0.33f) < wall && inner > 0.085f) ||
      (fabsf (radius - 0.68f) < wall && outer > 0.075f))
    return (Material){ INSULATOR };
  if ((radius < 0.56f && inner < 0.026f) || (radius > 0.5f && radius < 0.93f && outer < 0.018f))
    return (Material){ COPPER };
  if (hypotf (radius - 0.5f, from_spoke (radius, angle, 3, 0.25f)) < 0.085f)
    return (Material){ CERAMIC };
  return (Material){ STEEL };
}

typedef struct {
  FlPlate *plate;
  guint8 *heaters;
  float *temperatures;
} Layout;

static void
lay_out_rows (gsize begin, gsize end, gpointer data)
{
  const Layout *job = data;
  const FlPlate *plate = job->plate;
  float unit = 2.0f / (float) MIN (plate->width, plate->height);

  for (gsize row = begin; row < end; row++)
    for (gsize column = 0; column < plate->width; column++) {
      float x = ((float) column + 0.5f - 0.5f * (float) plate->width) * unit;
      float y = ((float) row + 0.5f - 0.5f * (float) plate->height) * unit;
      Material material = material_at (x, y, CLAMP (0.75f * unit, 0.009f, 0.05f));
      gsize cell = row * plate->width + column;

      plate->conductivity[cell] = material.conductivity;
      job->heaters[cell] = material.heater;
      job->temperatures[cell] = FL_AMBIENT_TEMPERATURE + 8 + 420 / (1 + 22 * (x * x + y * y));
    }
}

static void
fill_palette (guint32 *palette)
{
  static const FlColourStop stops[] = {
    { 0.0f, 0x050816 },  { 0.13f, 0x10235c }, { 0.27f, 0x3d3a7d }, { 0.42f, 0x9c3b4f },
    { 0.56f, 0xe2571f }, { 0.7f, 0xfb9d2a },  { 0.84f, 0xffe19a }, { 1.0f, 0xffffff },
  };

  fl_palette_fill (palette, FL_PLATE_SHADES, stops, G_N_ELEMENTS (stops));
  /* Faint terraces make the flow readable, like the contours of a map. */
  for (guint i = 0; i < FL_PLATE_SHADES; i++) {
    float terrace = fmodf ((float) i * ISOTHERMS / FL_PLATE_SHADES, 1);

    palette[i] = fl_colour_mix (palette[i], 0, (guint) (26 * MIN (terrace, 6 * (1 - terrace))));
  }
}

void
fl_plate_init (FlPlate *self, guint width, guint height, guint8 *heaters, float *temperatures)
{
  Layout job = { self, heaters, temperatures };

  self->width = width;
  self->height = height;
  self->conductivity = g_malloc ((gsize) width * height);
  fl_parallel_for (height, 16, lay_out_rows, &job);
  fill_palette (self->palette);
}

void
fl_plate_clear (FlPlate *self)
{
  g_clear_pointer (&self->conductivity, g_free);
}

void
fl_plate_fill_links (const FlPlate *self, gboolean along_rows, guint8 *links)
{
  gsize stride = along_rows ? 1 : self->width;

  for (gsize y = 0; y < self->height; y++)
    for (gsize x = 0; x < self->width; x++) {
      gsize cell = y * self->width + x;
      gboolean last = along_rows ? x + 1 == self->width : y + 1 == self->height;

      links[cell] = last ? 0 : MIN (self->conductivity[cell], self->conductivity[cell + stride]);
    }
}

typedef struct {
  const FlPlate *plate;
  const float *temperatures;
  guint32 *pixels;
} Painting;

FL_INLINE void
paint_cells (const FlPlate *self, const float *temperatures, gsize first, gsize step, gsize count,
             guint32 *restrict pixels)
{
  const guint8 *restrict conductivity = self->conductivity + first;
  const guint32 *restrict palette = self->palette;

#pragma omp simd
  for (gsize i = 0; i < count; i++) {
    float rise = temperatures[first + i * step] - FL_AMBIENT_TEMPERATURE;
    guint32 material = conductivity[i * step];
    guint32 colour = palette[fl_palette_index (
        rise / (fabsf (rise) + MIDDLE_RISE) * FL_PLATE_SHADES, FL_PLATE_SHADES - 1)];
    guint32 tint = material == INSULATOR ? 236 : 36;
    guint32 weight = material == STEEL ? 0 : tint;

    pixels[i] = fl_colour_mix (colour, material == COPPER ? 0xffe9d0 : 0x04050c, weight);
  }
}

FL_VECTORISED void
fl_plate_paint_cells (const FlPlate *self, const float *temperatures, gsize first, gsize step,
                      gsize count, guint32 *pixels)
{
  paint_cells (self, temperatures, first, step, count, pixels);
}

FL_VECTORISED static void
paint_range (gsize begin, gsize end, gpointer data)
{
  const Painting *job = data;

  paint_cells (job->plate, job->temperatures, begin, 1, end - begin, job->pixels + begin);
}

void
fl_plate_paint (const FlPlate *self, const float *temperatures, guint32 *pixels)
{
  Painting job = { self, temperatures, pixels };

  fl_parallel_for ((gsize) self->width * self->height, TASK_CELLS, paint_range, &job);
}
