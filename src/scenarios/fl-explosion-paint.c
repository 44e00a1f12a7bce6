/* The picture depends on one frame's particles alone, so any frame can be painted again later.
 * Trails come from velocities, not from earlier pictures. */
#include "fl-explosion-paint.h"

#include "fl-palette.h"
#include "fl-parallel.h"

#define GLOW_CELLS 40 /* Across the shorter side. */
#define GLOW_BLURS 3
#define BORDER 4 /* Around the layers, so that neighbours need no bounds test. */
#define DOT_RADIUS 3.5f
#define DOT_ROWS 7
#define DOT_COLUMNS 8 /* One more than it needs, which makes a vector. */
#define BATCH 64

/* What gathers in each pixel. A task fills each of the first three; the last goes with smoke. */
enum {
  AIR = FL_PARTICLE_RESTING,
  WAVE = FL_PARTICLE_WAVE,
  SMOKE = FL_PARTICLE_CLOUD,
  FIRE,
  N_LAYERS,
};

typedef struct {
  const FlMotion *motion;
  const guint32 *status;
  int width;
  int air_height;
  int height;
  gsize stride;
  gsize layer_size;
  float *layers[N_LAYERS]; /* Each points at pixel (0, 0). */
  float glow_scale;
  int glow_stride;
  int glow_rows;
  float *glow;
  guint32 *pixels;
} Scene;

/* Whatever is out of sight lands in the corner of the border. */
FL_INLINE int
pixel_at (const Scene *scene, float x, float y, gboolean wanted)
{
  int visible =
      wanted & (x >= 0) & (x < (float) scene->width) & (y >= 0) & (y <= (float) scene->air_height);

  return (int) (visible ? y : -BORDER) * (int) scene->stride + (int) (visible ? x : -BORDER);
}

/* A soft dot that moves smoothly from pixel to pixel. Its weights add up to about 1. */
FL_INLINE void
spread (float position, float weights[DOT_COLUMNS])
{
  for (int i = 0; i < DOT_COLUMNS; i++) {
    float distance =
        ((float) i + 1 - DOT_RADIUS - (position - (float) (int) position)) * (1 / DOT_RADIUS);
    float share = MAX (1 - distance * distance, 0);

    weights[i] = share * share * (15 / (16 * DOT_RADIUS));
  }
}

FL_INLINE void
gather_cloud (const Scene *scene, FlMotion motion, guint32 status)
{
  float youth = 1 / (1 + (float) FL_STATUS_AGE (status) * 0.005f);
  float ember = (float) FL_STATUS_EMBER (status) / 255;
  float heat = (0.1f + 1.4f * ember * ember) * (0.14f + youth);
  gssize corner =
      pixel_at (scene, motion.x, motion.y, FL_STATUS_KIND (status) == FL_PARTICLE_CLOUD);
  float across[DOT_COLUMNS], down[DOT_COLUMNS];

  if (corner < 0)
    return;
  corner -= (gssize) (scene->stride + 1) * (DOT_ROWS / 2);
  spread (motion.x, across);
  spread (motion.y, down);
  for (gsize row = 0; row < DOT_ROWS; row++) {
    float *restrict smoke = scene->layers[SMOKE] + corner + row * scene->stride;
    float *restrict fire = scene->layers[FIRE] + corner + row * scene->stride;

#pragma omp simd
    for (gsize column = 0; column < DOT_COLUMNS; column++) {
      smoke[column] += across[column] * down[row];
      fire[column] += across[column] * down[row] * heat;
    }
  }
  scene->glow[((int) (motion.y * scene->glow_scale) + 1) * scene->glow_stride +
              (int) (motion.x * scene->glow_scale) + 1] +=
      heat * scene->glow_scale * scene->glow_scale;
}

/* A wave particle is drawn some way back along its path: most of them only a little. */
FL_INLINE void
gather_points (const Scene *scene, guint kind, gsize first, gsize count)
{
  const FlMotion *motion = scene->motion + first;
  float trail = kind == WAVE ? 70 : 0;
  int pixels[BATCH];

#pragma omp simd
  for (gsize i = 0; i < count; i++) {
    float lag = (float) (int) (((guint32) first + (guint32) i) * 0x9e3779b1u >> 24) / 256;
    float back = lag * lag * lag * lag * trail;

    pixels[i] =
        pixel_at (scene, motion[i].x - motion[i].vx * back, motion[i].y - motion[i].vy * back,
                  FL_STATUS_KIND (scene->status[first + i]) == kind);
  }
  for (gsize i = 0; i < count; i++)
    scene->layers[kind][pixels[i]] += 1;
}

FL_VECTORISED static void
gather_layer (gsize layer, gsize end, gpointer data)
{
  const Scene scene = *(Scene *) data;
  gsize total = (gsize) 4 * scene.width * scene.air_height;

  memset (scene.layers[layer] - BORDER * (scene.stride + 1), 0,
          (layer == SMOKE ? 2 : 1) * scene.layer_size * sizeof (float));
  for (gsize first = 0; first < total; first += BATCH) {
    gsize count = MIN (BATCH, total - first);
    guint32 present = 0;

    for (gsize i = 0; i < count; i++)
      present |= FL_STATUS_KIND (scene.status[first + i]) == (guint32) layer;
    if (present && layer != SMOKE)
      gather_points (&scene, layer, first, count);
    for (gsize i = 0; present && layer == SMOKE && i < count; i++)
      gather_cloud (&scene, scene.motion[first + i], scene.status[first + i]);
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
  const gsize row = y * scene->stride;
  const float *resting = scene->layers[AIR] + row, *waves = scene->layers[WAVE] + row;
  const float *above = waves - scene->stride, *below = waves + scene->stride;
  float depth = (float) y / (float) scene->air_height;
  float haze = depth * depth * depth;

#pragma omp simd
  for (int x = 0; x < scene->width; x++) {
    float air = 0.3f + 0.175f * MIN (resting[x], 4);
    float wave = 0.02f * (2 * waves[x] + waves[x - 1] + waves[x + 1] + above[x] + below[x]);
    float smoke = scene->layers[SMOKE][row + x], fire = scene->layers[FIRE][row + x];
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
    .motion = motion,
    .status = status,
    .width = (int) width,
    .air_height = (int) air_height,
    .height = (int) height,
    .stride = width + 2 * BORDER,
    .glow_scale = MIN (1, (float) GLOW_CELLS / (float) MIN (width, height)),
    .pixels = pixels,
  };
  gsize glow_size;
  float *scratch;

  scene.layer_size = scene.stride * (air_height + 2 * BORDER);
  scene.glow_stride = (int) ((float) width * scene.glow_scale) + 3;
  scene.glow_rows = (int) ((float) height * scene.glow_scale) + 3;
  glow_size = (gsize) scene.glow_stride * scene.glow_rows;
  scratch = fl_thread_scratch ((N_LAYERS * scene.layer_size + glow_size) * sizeof (float));
  for (gsize layer = 0; layer < N_LAYERS; layer++)
    scene.layers[layer] = scratch + layer * scene.layer_size + BORDER * (scene.stride + 1);
  scene.glow = memset (scratch + N_LAYERS * scene.layer_size, 0, glow_size * sizeof (float));

  fl_parallel_for (SMOKE + 1, 1, gather_layer, &scene);
  blur_glow (&scene);
  fl_parallel_for (height, 32, shade_rows, &scene);
}
