/* The kernels bid first and then move every particle; this moves them first and then settles the
 * bids, so that the two do not share a mistake in the order of events. */
#include "fl-explosion-reference.h"

#include "fl-element.h"
#include "fl-hash.h"
#include "fl-parallel.h"

#include <math.h>

#define CLOUD_RADIUS 37.0f
#define WAVE_RADIUS 50.0f
#define WAVE_DRAG 0.99999f
#define GROUND_BOOST 1.5f
#define WAKE_DISTANCE 0.125f
#define WAKE_LOSS 0.99f
#define FIRST_RISE 0.0125
#define RISE_GAIN 1.01
#define TOP_RISE 0.4
#define STEM_SHARE_OF_256 72

#define STAMP_UNIT (1u << 20)
#define TASK_PARTICLES 16384
#define BATCH 64

typedef struct {
  FlAirStep step;
  FlBlast blast;
  gboolean refill;
  const FlCloudFlow *flows;
  guint32 *claims;
} Job;

static double
ease (double age, double from, double to)
{
  double share = CLAMP ((age - from) / (to - from), 0, 1);

  return share * share * (3 - 2 * share);
}

static double
cap_width (int age)
{
  return CLOUD_RADIUS * (1.04 + 0.25 * ease (age, 0, 300) + 1.15 * ease (age, 150, 950));
}

static double
cap_height (int age)
{
  return CLOUD_RADIUS * (1.04 + 0.1 * ease (age, 0, 300) + 0.22 * ease (age, 400, 950));
}

/* Rounded to whole steps, a growth is either zero or far from being a denormal. */
static float
coarse (double value)
{
  return (float) (round (value * 0x1p20) * 0x1p-20);
}

void
fl_cloud_flows_fill (FlCloudFlow flows[FL_CLOUD_AGES], float scale)
{
  double rise = FIRST_RISE;

  for (int age = 0; age < FL_CLOUD_AGES; age++) {
    flows[age] = (FlCloudFlow){
      .rise = (float) (rise * scale),
      .roll = (float) ((0.03 + 0.62 * rise) * scale),
      .inverse_width = (float) (1 / (cap_width (age) * scale)),
      .inverse_height = (float) (1 / (cap_height (age) * scale)),
      .widening = coarse (cap_width (age + 1) / cap_width (age) - 1),
      .thickening = coarse (cap_height (age + 1) / cap_height (age) - 1),
      .droop = coarse (0.55 * ease (age, 120, 620)),
      .pinch = coarse (1.25 * (ease (age + 1, 60, 520) - ease (age, 60, 520))),
    };
    rise = MIN (rise * RISE_GAIN, TOP_RISE);
  }
}

FL_INLINE float
signed_fraction (guint32 bits)
{
  return (float) ((int) (bits % 1024) - 512) / 512;
}

FL_INLINE float
site_coordinate (int index)
{
  return (float) index * 0.5f + 0.25f;
}

static FlMotion
launch_outwards (FlMotion motion, float dx, float dy, float jitter, float speed)
{
  float heading_x = dx - dy * jitter;
  float heading_y = dy + dx * jitter;
  float half_squared = (heading_x * heading_x + heading_y * heading_y) / 2;
  float inverse_length = 0.023f;

  for (int i = 0; i < 4; i++)
    inverse_length = inverse_length * (1.5f - half_squared * inverse_length * inverse_length);
  speed *= inverse_length;
  return (FlMotion){ motion.x, motion.y, heading_x * speed, heading_y * speed };
}

static void
detonate_particles (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  const FlAirStep *step = &job->step;

  for (guint id = begin; id < end; id++) {
    FlMotion motion = step->old_motion[id];
    guint32 status = step->old_status[id] % STAMP_UNIT;
    float dx, dy, squared;

    if (job->refill || FL_STATUS_KIND (status) == FL_PARTICLE_DEAD) {
      motion = (FlMotion){ site_coordinate ((int) (id % step->columns)),
                           site_coordinate ((int) (id / step->columns)) };
      status = FL_PARTICLE_RESTING;
    }
    dx = (motion.x - job->blast.x) * job->blast.inverse_scale;
    dy = (motion.y - job->blast.y) * job->blast.inverse_scale;
    squared = dx * dx + dy * dy;
    if (squared < CLOUD_RADIUS * CLOUD_RADIUS) {
      motion = (FlMotion){ motion.x, motion.y, job->blast.x, job->blast.y };
      status = FL_PARTICLE_CLOUD + 4096 * (guint32) (255 - squared * 0.186f);
    } else if (squared <= WAVE_RADIUS * WAVE_RADIUS) {
      motion = launch_outwards (motion, dx, dy, signed_fraction (fl_hash (id ^ step->seed)) * 0.05f,
                                job->blast.speed);
      status = FL_PARTICLE_WAVE;
    }
    step->motion[id] = motion;
    step->status[id] = status + step->stamp * STAMP_UNIT;
  }
}

void
fl_air_detonate (const FlAirStep *step, FlBlast blast, gboolean refill)
{
  Job job = { *step, blast, refill };

  fl_parallel_for ((gsize) step->columns * step->rows, TASK_PARTICLES, detonate_particles, &job);
}

typedef struct {
  float x;
  float y;
} Shift;

static Shift
shift_in_stem (float dx, const FlCloudFlow *flow, guint32 nature)
{
  float pace = 0.35f + 0.59f * signed_fraction (nature);
  float waist = MIN (pace * 5 + 0.4f, 1);

  return (Shift){ -(dx * flow->pinch * waist), -(flow->rise * pace) };
}

static Shift
shift_in_cap (float dx, float dy, const FlCloudFlow *flow)
{
  float u = dx * flow->inverse_width;
  float uu = u * u;
  float v = flow->droop * uu - dy * flow->inverse_height;
  float vv = v * v;
  float pull = 2 * CLAMP (uu + vv - 0.9f, 0, 1);
  float outward = 2 * u * v - pull * u;
  float upward = 1 - 3 * uu - vv - pull * v - 2 * flow->droop * u * outward;

  return (Shift){ outward * flow->roll * 1.5f + dx * flow->widening,
                  dy * flow->thickening - upward * flow->roll - flow->rise };
}

FL_INLINE gboolean
is_inside (float x, float y, float width, float ground)
{
  return (x >= 0) & (x < width) & (y >= 0) & (y <= ground);
}

static void
move_cloud (const Job *job, guint id)
{
  const FlAirStep *step = &job->step;
  FlMotion motion = step->old_motion[id];
  guint32 age = FL_STATUS_AGE (step->old_status[id]);
  const FlCloudFlow *flow = &job->flows[age];
  guint32 nature = fl_hash (id ^ step->seed);
  guint32 gust = fl_hash (nature + step->stamp);
  float ground = (float) step->rows / 2;
  Shift shift = nature >> 24 < STEM_SHARE_OF_256
                    ? shift_in_stem (motion.x - motion.vx, flow, nature)
                    : shift_in_cap (motion.x - motion.vx, motion.y - motion.vy, flow);

  motion.x += shift.x + signed_fraction (gust) * (flow->rise * 0.4f);
  motion.y += shift.y + signed_fraction (gust / 1024) * (flow->rise * 0.4f);
  motion.y = MIN (motion.y, ground);
  motion.vy -= flow->rise;
  step->motion[id] = motion;

  if (!is_inside (motion.x, motion.y, (float) step->columns / 2, ground))
    step->status[id] = FL_PARTICLE_DEAD + step->stamp * STAMP_UNIT;
  else if (age + 1 < FL_CLOUD_AGES)
    step->status[id] += 4;
}

/* Moves the wave particles of a batch and copies the others, without a branch. Each gets the site
 * that it touches, or -1. */
FL_INLINE void
move_waves (const FlAirStep *step, gsize first, gsize count, int *restrict sites)
{
  const FlMotion *restrict old_motion = step->old_motion + first;
  const guint32 *restrict old_status = step->old_status + first;
  FlMotion *restrict motion = step->motion + first;
  guint32 *restrict status = step->status + first;
  const float width = (float) step->columns / 2, ground = (float) step->rows / 2;
  const int columns = (int) step->columns, rows = (int) step->rows;
  const guint32 stamp = step->stamp * STAMP_UNIT;

#pragma omp simd
  for (gsize i = 0; i < count; i++) {
    float old_x = old_motion[i].x, old_y = old_motion[i].y;
    float old_vx = old_motion[i].vx, old_vy = old_motion[i].vy;
    float vx = old_vx * WAVE_DRAG, vy = old_vy * WAVE_DRAG;
    float x = old_x + vx, unreflected_y = old_y + vy;
    int reflects = unreflected_y > ground;
    float y = reflects ? ground - (unreflected_y - ground) : unreflected_y;
    int wave = FL_STATUS_KIND (old_status[i]) == FL_PARTICLE_WAVE;
    int inside = is_inside (x, y, width, ground);
    int column = (int) (inside ? 2 * x : 0), row = (int) (inside ? 2 * y : 0);
    float gap_x = x - site_coordinate (column), gap_y = y - site_coordinate (row);
    int touches = (gap_x * gap_x + gap_y * gap_y <= WAKE_DISTANCE * WAKE_DISTANCE) & (row < rows);

    motion[i].x = wave ? x : old_x;
    motion[i].y = wave ? y : old_y;
    motion[i].vx = wave ? vx * (reflects ? GROUND_BOOST : 1) : old_vx;
    motion[i].vy = wave ? vy * (reflects ? -GROUND_BOOST : 1) : old_vy;
    status[i] = ((wave & !inside) ? FL_PARTICLE_DEAD : old_status[i] % STAMP_UNIT) + stamp;
    sites[i] = (wave & inside & touches) ? row * columns + column : -1;
  }
}

static void
bid (guint32 *claim, guint32 id)
{
  guint32 lowest = __atomic_load_n (claim, __ATOMIC_RELAXED);

  while (id < lowest && !__atomic_compare_exchange_n (claim, &lowest, id, TRUE, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED))
    continue;
}

FL_VECTORISED static void
move_particles (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  const FlAirStep step = job->step;

  for (gsize first = begin; first < end; first += BATCH) {
    gsize count = MIN (BATCH, end - first);
    int sites[BATCH];
    guint8 busy[BATCH] = { 0 };
    gsize n_busy = 0;
    int any = 0;

    move_waves (&step, first, count, sites);
    for (gsize i = 0; i < count; i++)
      any |= (sites[i] >= 0) | (FL_STATUS_KIND (step.old_status[first + i]) == FL_PARTICLE_CLOUD);
    for (gsize i = 0; any && i < count; i++) {
      busy[n_busy] = i;
      n_busy +=
          (sites[i] >= 0) | (FL_STATUS_KIND (step.old_status[first + i]) == FL_PARTICLE_CLOUD);
    }
    for (gsize i = 0; i < n_busy; i++) {
      int site = sites[busy[i]];

      if (site < 0)
        move_cloud (job, first + busy[i]);
      else if (FL_STATUS_KIND (step.old_status[site]) == FL_PARTICLE_RESTING)
        bid (&job->claims[site], first + busy[i]);
    }
  }
}

FL_VECTORISED static void
clear_claims (gsize begin, gsize end, gpointer data)
{
  guint32 *claims = ((Job *) data)->claims;

  for (gsize site = begin; site < end; site++)
    claims[site] = FL_POISON;
}

/* A particle bids for one site only, so no two tasks touch the same one. */
static void
wake_particles (gsize begin, gsize end, gpointer data)
{
  const Job job = *(Job *) data;

  for (gsize site = begin; site < end; site++) {
    FlMotion *waker;

    if (G_LIKELY (job.claims[site] == FL_POISON))
      continue;
    waker = &job.step.motion[job.claims[site]];
    job.step.motion[site].vx = waker->vx *= WAKE_LOSS;
    job.step.motion[site].vy = waker->vy *= WAKE_LOSS;
    job.step.status[site] = FL_PARTICLE_WAVE + job.step.stamp * STAMP_UNIT;
  }
}

void
fl_air_advance (const FlAirStep *step, const FlCloudFlow *flows, guint32 *claims)
{
  Job job = { *step, .flows = flows, .claims = claims };
  gsize count = (gsize) step->columns * step->rows;

  fl_parallel_for (count, (gsize) 8 * TASK_PARTICLES, clear_claims, &job);
  fl_parallel_for (count, TASK_PARTICLES, move_particles, &job);
  fl_parallel_for (count, (gsize) 2 * TASK_PARTICLES, wake_particles, &job);
}
