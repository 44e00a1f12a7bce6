/* An explosion in air, one work-item a particle. The only float operations are +, - and *, which
 * every device must round alike.
 *
 * Air rests on a lattice with half a pixel between sites, and a particle's id is its site. Its
 * motion is position and velocity; in the cloud, the cloud's centre takes the place of velocity.
 * Its status is kind (2 bits), age (10), ember (8) and the stamp of the last launch (12).
 *
 * Halves of a motion are computed lane by lane: the compiler for Radeons before GCN often cannot
 * put a float2 into a float4.
 */
#pragma OPENCL FP_CONTRACT OFF

enum {
  RESTING,
  WAVE,
  CLOUD,
  DEAD
};

#define KIND(status) ((status) &3u)
#define AGE(status) ((status) >> 2 & 1023u)
#define UNSTAMPED(status) ((status) &0xfffffu)
#define NOBODY 0xffffffffu

uint
scramble (uint value)
{
  value = (value ^ value >> 16) * 0x85ebca6bu;
  value = (value ^ value >> 13) * 0xc2b2ae35u;
  return value ^ value >> 16;
}

/* Ten bits as a number from -1 to 1. */
float
centred (uint bits)
{
  return (float) (bits & 1023u) * 0x1p-9f - 1.0f;
}

float4
motion_at_rest (uint site, uint2 lattice)
{
  uint4 place = (uint4) (site % lattice.x, site / lattice.x, 0, 0);

  return convert_float4 (place) * 0.5f + (float4) (0.25f, 0.25f, 0.0f, 0.0f);
}

/* The air's width and height in pixels; the ground lies below. */
float2
extent (uint2 lattice)
{
  return convert_float2 (lattice) * 0.5f;
}

float4
scale_velocity (float4 motion, float across, float down)
{
  motion.z *= across;
  motion.w *= down;
  return motion;
}

bool
in_scene (float4 motion, uint2 lattice)
{
  float2 air = extent (lattice);

  return motion.x >= 0.0f && motion.x < air.x && motion.y >= 0.0f && motion.y <= air.y;
}

float4
fly (float4 motion, uint2 lattice)
{
  float ground = extent (lattice).y;

  motion = scale_velocity (motion, 0.99999f, 0.99999f);
  motion.x += motion.z;
  motion.y += motion.w;
  if (motion.y > ground) {
    motion.y = ground - (motion.y - ground);
    motion = scale_velocity (motion, 1.5f, -1.5f);
  }
  return motion;
}

/* The site within 0.125 px of a particle, if there is one. */
uint
site_touched (float4 motion, uint2 lattice)
{
  if (!in_scene (motion, lattice))
    return NOBODY;

  uint column = (uint) (motion.x * 2.0f), row = (uint) (motion.y * 2.0f);
  float2 gap = motion.xy - ((float2) (column, row) * 0.5f + 0.25f);

  return row < lattice.y && gap.x * gap.x + gap.y * gap.y <= 0.015625f ? row * lattice.x + column
                                                                       : NOBODY;
}

/* The flow at a cloud's age: rise and roll, the reciprocals of the cap's two radii, their growth,
 * the droop of its rim, and how hard the stem is pinched. */
float4
billow (float4 motion, float8 flow, uint id, uint stamp, uint seed, float ground)
{
  uint nature = scramble (id ^ seed), gust = scramble (nature + stamp);
  float dx = motion.x - motion.z, dy = motion.y - motion.w;
  float2 shift;

  if (nature >> 24 < 72) {
    float pace = 0.35f + 0.59f * centred (nature);
    float waist = pace * 5.0f + 0.4f;

    shift = (float2) (-(dx * flow.s7 * (waist < 1.0f ? waist : 1.0f)), -(flow.s0 * pace));
  } else {
    /* Hill's vortex, bent into a dome, with a pull that keeps strays inside it. */
    float u = dx * flow.s2;
    float v = flow.s6 * (u * u) - dy * flow.s3;
    float stray = u * u + v * v - 0.9f;
    float pull = stray < 0.0f ? 0.0f : stray < 1.0f ? stray * 2.0f : 2.0f;
    float outward = 2.0f * u * v - pull * u;
    float upward = 1.0f - 3.0f * (u * u) - v * v - pull * v - 2.0f * flow.s6 * u * outward;

    shift = (float2) (outward * flow.s1 * 1.5f + dx * flow.s4,
                      dy * flow.s5 - upward * flow.s1 - flow.s0);
  }
  motion.x += shift.x + centred (gust) * (flow.s0 * 0.4f);
  motion.y += shift.y + centred (gust >> 10) * (flow.s0 * 0.4f);
  motion.y = motion.y < ground ? motion.y : ground;
  motion.w -= flow.s0;
  return motion;
}

/* A blast is its centre, the reciprocal of the scene's scale, and the wave's speed. */
__kernel void
detonate (__global const float4 *restrict old_motion, __global const uint *restrict old_status,
          __global float4 *restrict new_motion, __global uint *restrict new_status, uint2 lattice,
          uint stamp, uint seed, float4 blast, uint refill)
{
  uint id = get_global_id (0);

  if (id >= lattice.x * lattice.y)
    return;

  float4 motion = old_motion[id];
  uint status = UNSTAMPED (old_status[id]);

  if (refill || KIND (status) == DEAD) {
    motion = motion_at_rest (id, lattice);
    status = RESTING;
  }

  float2 offset = (motion.xy - blast.xy) * blast.z;
  float squared = offset.x * offset.x + offset.y * offset.y;

  if (squared < 37.0f * 37.0f) {
    motion.zw = blast.xy;
    status = CLOUD | (uint) (255.0f - squared * 0.186f) << 12;
  } else if (squared <= 50.0f * 50.0f) {
    float jitter = centred (scramble (id ^ seed)) * 0.05f;
    float2 heading = offset + (float2) (-offset.y, offset.x) * jitter;
    float half_squared = 0.5f * (heading.x * heading.x + heading.y * heading.y);
    float inverse = 0.023f;

    /* Newton's method for 1 / length, since division and sqrt need not be exact. */
    for (int i = 0; i < 4; i++)
      inverse *= 1.5f - half_squared * inverse * inverse;
    motion.z = heading.x * (inverse * blast.w);
    motion.w = heading.y * (inverse * blast.w);
    status = WAVE;
  }
  new_motion[id] = motion;
  new_status[id] = status | stamp << 20;
}

/* Each wave particle that will end this step on a resting one bids for it; the lowest id wins.
 * The host has filled the claims with poison, which is greater than any id. */
__kernel void
claim (__global const float4 *restrict motion, __global const uint *restrict status,
       __global uint *claims, __global uint *stamps, uint2 lattice, uint stamp)
{
  uint id = get_global_id (0);

  if (id >= lattice.x * lattice.y)
    return;
  if (KIND (status[id]) == WAVE) {
    uint site = site_touched (fly (motion[id], lattice), lattice);

    if (site != NOBODY && KIND (status[site]) == RESTING)
      atomic_min (&claims[site], id);
  }
  if (get_local_id (0) == 0)
    stamps[get_group_id (0)] = stamp;
}

__kernel void
advance (__global const float4 *restrict old_motion, __global const uint *restrict old_status,
         __global float4 *restrict new_motion, __global uint *restrict new_status, uint2 lattice,
         uint stamp, uint seed, __global const uint *restrict claims,
         __global const float8 *restrict flows)
{
  uint id = get_global_id (0), count = lattice.x * lattice.y;

  if (id >= count)
    return;

  float4 motion = old_motion[id];
  uint status = UNSTAMPED (old_status[id]);

  if (KIND (status) == RESTING) {
    uint waker = claims[id];

    if (waker < count) {
      float4 push = fly (old_motion[waker], lattice);

      motion.z = push.z * 0.99f;
      motion.w = push.w * 0.99f;
      status = WAVE;
    }
  } else if (KIND (status) != DEAD) {
    if (KIND (status) == WAVE) {
      motion = fly (motion, lattice);

      uint site = site_touched (motion, lattice);

      if (site != NOBODY && claims[site] == id)
        motion = scale_velocity (motion, 0.99f, 0.99f);
    } else {
      motion = billow (motion, flows[AGE (status)], id, stamp, seed, extent (lattice).y);
      status += AGE (status) < 1023 ? 4 : 0;
    }
    if (!in_scene (motion, lattice))
      status = DEAD;
  }
  new_motion[id] = motion;
  new_status[id] = status | stamp << 20;
}
