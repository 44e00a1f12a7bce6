/* The picture depends on one frame's particles alone, so any frame can be painted again later.
 * Trails come from velocities, not from earlier pictures. */
#include "fl-explosion-paint.h"

#include "fl-palette.h"
#include "fl-parallel.h"

#define GLOW_CELLS 40 /* Across the shorter side. */
#define GLOW_BLURS 3
#define BORDER 3 /* Around the field, so that neighbours need no bounds test. */
#define DOT (2 * BORDER + 1)

/* What gathers in one pixel; together, so that a particle touches one cache line. */
typedef struct {
  float air;
  float wave;
  float smoke;
  float fire;
} Density;

typedef struct {
  int width;
  int air_height;
  int height;
  gsize stride;
  Density *field; /* Points at pixel (0, 0). */
  float glow_scale;
  int glow_stride;
  int glow_rows;
  float *glow;
  guint32 *pixels;
} Scene;

FL_INLINE gboolean
is_visible (const Scene *scene, float x, float y)
{
  return x >= 0 && x < (float) scene->width && y >= 0 && y <= (float) scene->air_height;
}

FL_INLINE Density *
density_at (const Scene *scene, float x, float y)
{
  return &scene->field[(gsize) (int) y * scene->stride + (int) x];
}

/* A soft dot that moves smoothly from pixel to pixel. Its weights add up to about 1. */
FL_INLINE void
spread (float position, float weights[DOT])
{
  for (int i = 0; i < DOT; i++) {
    float distance = (float) (i - BORDER) + 0.5f - (position - (float) (int) position);
    float share = 1 - distance * distance / ((BORDER + 0.5f) * (BORDER + 0.5f));

    weights[i] = share * share * (15 / (16 * (BORDER + 0.5f)));
  }
}

FL_INLINE void
gather_cloud (const Scene *scene, FlMotion motion, guint32 status, float glow_weight)
{
  float youth = 1 / (1 + (float) FL_STATUS_AGE (status) * 0.005f);
  float ember = (float) FL_STATUS_EMBER (status) / 255;
  float fire = (0.1f + 1.4f * ember * ember) * (0.14f + youth);
  Density *corner = density_at (scene, motion.x, motion.y) - BORDER * scene->stride - BORDER;
  float across[DOT], down[DOT];

  spread (motion.x, across);
  spread (motion.y, down);
  for (gsize row = 0; row < DOT; row++)
    for (gsize column = 0; column < DOT; column++) {
      corner[row * scene->stride + column].smoke += across[column] * down[row];
      corner[row * scene->stride + column].fire += across[column] * down[row] * fire;
    }
  scene->glow[((int) (motion.y * scene->glow_scale) + 1) * scene->glow_stride +
              (int) (motion.x * scene->glow_scale) + 1] += fire * glow_weight;
}

FL_VECTORISED static void
gather (const Scene *shared, const FlMotion *motions, const guint32 *statuses)
{
  const Scene scene = *shared;
  gsize count = (gsize) 4 * scene.width * scene.air_height;

  for (gsize id = 0; id < count; id++) {
    FlParticleKind kind = FL_STATUS_KIND (statuses[id]);
    FlMotion motion;

    if (kind == FL_PARTICLE_DEAD)
      continue;
    motion = motions[id];
    if (!is_visible (&scene, motion.x, motion.y))
      continue;

    if (kind == FL_PARTICLE_RESTING) {
      density_at (&scene, motion.x, motion.y)->air += 0.25f;
    } else if (kind == FL_PARTICLE_WAVE) {
      /* Each is drawn some way back along its path, most of them only a little. */
      float lag = (float) ((guint32) id * 0x9e3779b1u >> 24) / 256;
      float back = lag * lag * lag * lag * 70;
      float x = motion.x - motion.vx * back, y = motion.y - motion.vy * back;

      if (is_visible (&scene, x, y))
        density_at (&scene, x, y)->wave += 1;
    } else {
      gather_cloud (&scene, motion, statuses[id], scene.glow_scale * scene.glow_scale);
    }
  }
}

/* A recursive filter, run there and back along one line. */
static void
blur_line (float *values, gsize stride, gsize length)
{
  float carried = 0;

  for (gsize i = 0; i < length; i++)
    values[i * stride] = carried = 0.55f * carried + 0.45f * values[i * stride] + 1e-9f;
  for (gsize i = length; i-- > 0;)
    values[i * stride] = carried = 0.55f * carried + 0.45f * values[i * stride];
}

static void
blur_glow (const Scene *scene)
{
  for (int pass = 0; pass < GLOW_BLURS; pass++) {
    for (gsize row = 0; row < (gsize) scene->glow_rows; row++)
      blur_line (scene->glow + row * scene->glow_stride, 1, scene->glow_stride);
    for (int column = 0; column < scene->glow_stride; column++)
      blur_line (scene->glow + column, scene->glow_stride, scene->glow_rows);
  }
}

FL_INLINE void
sample_glow (const Scene *scene, int y, float *restrict glow)
{
  float down = ((float) y + 0.5f) * scene->glow_scale + 0.5f;
  const float *above = scene->glow + (gsize) (int) down * scene->glow_stride;
  const float *below = above + scene->glow_stride;

  down -= (float) (int) down;
  for (int x = 0; x < scene->width; x++) {
    float across = ((float) x + 0.5f) * scene->glow_scale + 0.5f;
    int column = (int) across;
    float left = above[column] + (below[column] - above[column]) * down;
    float right = above[column + 1] + (below[column + 1] - above[column + 1]) * down;

    glow[x] = left + (right - left) * (across - (float) column);
  }
}

FL_INLINE guint32
tone_map (float red, float green, float blue)
{
  return FL_OPAQUE | (guint32) (int) (255.9f * red / (1 + red)) << 16 |
         (guint32) (int) (255.9f * green / (1 + green)) << 8 |
         (guint32) (int) (255.9f * blue / (1 + blue));
}

FL_INLINE void
shade_air (const Scene *scene, int y, const float *restrict glow, guint32 *restrict pixels)
{
  const Density *row = scene->field + y * scene->stride;
  const Density *above = row - scene->stride, *below = row + scene->stride;
  float depth = (float) y / (float) scene->air_height;
  float haze = depth * depth * depth;

#pragma omp simd
  for (int x = 0; x < scene->width; x++) {
    float air = 0.3f + 0.7f * MIN (row[x].air, 1);
    float wave = 0.02f * (2 * row[x].wave + row[x - 1].wave + row[x + 1].wave + above[x].wave +
                          below[x].wave);
    float smoke = row[x].smoke, fire = row[x].fire;
    float crest = wave * wave, blaze = fire * fire;

    pixels[x] =
        tone_map (air * (0.035f + 0.05f * haze) + 0.06f * wave + 0.1f * crest + 0.42f * smoke +
                      2.6f * fire + 1.5f * blaze + 1.5f * glow[x],
                  air * (0.05f + 0.07f * haze) + 0.36f * wave + 0.24f * crest + 0.045f * smoke +
                      0.55f * fire + 1.1f * blaze + 0.42f * glow[x],
                  air * (0.115f + 0.13f * haze) + 1.35f * wave + 0.6f * crest + 0.02f * smoke +
                      0.07f * fire + 0.22f * blaze * (1 + fire) + 0.1f * glow[x]);
  }
}

FL_INLINE void
shade_ground (const Scene *scene, int y, const float *restrict glow, guint32 *restrict pixels)
{
  float depth = (float) (y - scene->air_height) / (float) (scene->height - scene->air_height);
  float grey = (y == scene->air_height ? 0.62f : 0.36f) - 0.17f * depth;

  for (int x = 0; x < scene->width; x++)
    pixels[x] = tone_map (grey + 2.2f * glow[x], grey * 1.02f + 0.8f * glow[x],
                          grey * 1.1f + 0.2f * glow[x]);
}

FL_VECTORISED static void
shade_rows (gsize begin, gsize end, gpointer data)
{
  const Scene scene = *(Scene *) data;

  for (gsize y = begin; y < end; y++) {
    float glow[FL_AIR_MAX_SIDE];

    sample_glow (&scene, (int) y, glow);
    if ((int) y < scene.air_height)
      shade_air (&scene, (int) y, glow, scene.pixels + y * scene.width);
    else
      shade_ground (&scene, (int) y, glow, scene.pixels + y * scene.width);
  }
}

void
fl_air_paint (const FlMotion *motion, const guint32 *status, guint width, guint air_height,
              guint height, guint32 *pixels)
{
  Scene scene = {
    .width = (int) width,
    .air_height = (int) air_height,
    .height = (int) height,
    .stride = width + 2 * BORDER,
    .glow_scale = MIN (1, (float) GLOW_CELLS / (float) MIN (width, height)),
    .pixels = pixels,
  };
  gsize field_size = scene.stride * (air_height + DOT);
  gsize size_bytes;
  Density *scratch;

  scene.glow_stride = (int) ((float) width * scene.glow_scale) + 3;
  scene.glow_rows = (int) ((float) height * scene.glow_scale) + 3;
  size_bytes = field_size * sizeof (Density) + sizeof (float) * scene.glow_stride * scene.glow_rows;
  scratch = memset (fl_thread_scratch (size_bytes), 0, size_bytes);
  scene.field = scratch + BORDER * scene.stride + BORDER;
  scene.glow = (float *) (scratch + field_size);

  gather (&scene, motion, status);
  blur_glow (&scene);
  fl_parallel_for (height, 32, shade_rows, &scene);
}
