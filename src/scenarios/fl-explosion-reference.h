/* The explosion's particles, and what one step does to them. */
#pragma once

#include <glib.h>

#define FL_CLOUD_AGES 1024

typedef enum {
  FL_PARTICLE_RESTING,
  FL_PARTICLE_WAVE,
  FL_PARTICLE_CLOUD,
  FL_PARTICLE_DEAD,
} FlParticleKind;

/* In pixels, with y growing downwards. A cloud particle keeps its cloud's centre in vx and vy. */
typedef struct {
  float x;
  float y;
  float vx;
  float vy;
} FlMotion;

/* A particle's status word holds these, and above them 12 bits of the launch's stamp. */
#define FL_STATUS_KIND(status) ((status) % 4)
#define FL_STATUS_AGE(status) ((status) / 4 % FL_CLOUD_AGES)
#define FL_STATUS_EMBER(status) ((status) / 4096 % 256)

/* How a cloud of some age moves in one step. */
typedef struct {
  float rise;
  float roll;
  float inverse_width;
  float inverse_height;
  float widening;
  float thickening;
  float droop;
  float pinch;
} FlCloudFlow;

typedef struct {
  float x;
  float y;
  float inverse_scale;
  float speed;
} FlBlast;

typedef struct {
  guint columns; /* Of the lattice, whose sites are half a pixel apart. */
  guint rows;
  guint32 seed;
  guint32 stamp;
  const FlMotion *old_motion;
  const guint32 *old_status;
  FlMotion *motion;
  guint32 *status;
} FlAirStep;

/* @scale is 1 for a scene of 500 pixels. */
void fl_cloud_flows_fill (FlCloudFlow flows[FL_CLOUD_AGES], float scale);

/* First puts dead particles back on their sites, or with @refill all of them. */
void fl_air_detonate (const FlAirStep *step, FlBlast blast, gboolean refill);

/* @claims gets, for each site, the particle that woke it, or FL_POISON. */
void fl_air_advance (const FlAirStep *step, const FlCloudFlow *flows, guint32 *claims);
