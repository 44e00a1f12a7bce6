/* Explosion: a frame either sets off a blast or moves every particle one step. */
#include "fl-explosion-paint.h"
#include "fl-hash.h"
#include "fl-palette.h"
#include "fl-scenario-workload.h"

#include <glib/gi18n.h>
#include <math.h>

/* Lengths and speeds are those of a scene of this many pixels a side, and scale with it. */
#define REFERENCE_SIDE 500.0f
#define GROUND_HEIGHT 51.0f
#define BLAST_Y 380.0f
#define WAVE_SPEED 0.6f

/* Below this, a blast would fit between the particles. */
#define MIN_SCALE 0.02f

#define STEPS_BETWEEN_BLASTS 900

/* A frame reads one of the two states and writes the other. */
enum {
  MOTION = 0,
  STATUS = 2,
  CLAIMS = 4,
  STAMPS,
  FLOWS,
};

typedef struct {
  gboolean detonates;
  gboolean refills;
  FlBlast blast;
} Event;

typedef struct {
  FlSimulation simulation;
  guint32 lattice[2]; /* Columns and rows. */
  guint32 seed;
  float scale;
  guint group_size;

  guint64 next_refill_frame;
  gboolean clicked;
  FlPixel click;
} Explosion;

static void
add_buffers (Explosion *self)
{
  static const char *const motion_channels[] = { "x", "y", "vx", "vy" };
  FlCase *work = self->simulation.work;
  guint columns = self->lattice[0], rows = self->lattice[1];
  FlBuffer *flows;

  for (guint odd = 0; odd < 2; odd++) {
    FlBuffer *motion = fl_case_add_buffer (work, odd ? "motion_odd" : "motion_even",
                                           FL_ELEMENT_FLOAT, 4, columns, rows);

    motion->role = "motion";
    motion->channel_names = motion_channels;
  }
  fl_case_add_buffer (work, "status_even", FL_ELEMENT_UINT, 1, columns, rows)->role = "status";
  fl_case_add_buffer (work, "status_odd", FL_ELEMENT_UINT, 1, columns, rows)->role = "status";
  fl_case_add_buffer (work, "claims", FL_ELEMENT_UINT, 1, columns, rows);
  fl_case_add_buffer (work, "stamps", FL_ELEMENT_UINT, 1, 1,
                      (columns * rows + self->group_size - 1) / self->group_size);
  flows = fl_case_add_buffer (work, "flows", FL_ELEMENT_FLOAT, 8, FL_CLOUD_AGES, 1);

  fl_buffer_define (fl_case_buffer (work, MOTION));
  fl_buffer_define (fl_case_buffer (work, STATUS));
  fl_cloud_flows_fill (fl_buffer_define (flows), self->scale);
  flows->constant = TRUE;
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  Explosion *self = (Explosion *) simulation;
  const FlConfig *config = &simulation->config;
  guint ground_height = lroundf ((float) config->height * GROUND_HEIGHT / REFERENCE_SIDE);

  self->lattice[0] = 2 * config->width;
  self->lattice[1] = 2 * (config->height - ground_height);
  self->seed = fl_hash (config->seed);
  self->scale = MAX ((float) MIN (config->width, config->height) / REFERENCE_SIDE, MIN_SCALE);
  self->group_size = fl_simulation_fit_group (simulation, device, 256);
  self->next_refill_frame = 1;
  add_buffers (self);
  return TRUE;
}

static void
point (FlSimulation *simulation, FlPointerAction action, FlPixel pixel)
{
  Explosion *self = (Explosion *) simulation;

  if (action == FL_POINTER_PRESS) {
    self->clicked = TRUE;
    self->click = pixel;
  }
}

static Event
take_event (Explosion *self, guint64 frame)
{
  const FlConfig *config = &self->simulation.config;
  Event event = {
    .refills = frame >= self->next_refill_frame,
    .blast = { (float) config->width / 2, (float) config->height * BLAST_Y / REFERENCE_SIDE,
               1 / self->scale, WAVE_SPEED * self->scale },
  };

  event.detonates = event.refills || self->clicked;
  if (self->clicked) {
    event.blast.x = (float) self->click.x + 0.5f;
    event.blast.y = MIN ((float) self->click.y + 0.5f, (float) self->lattice[1] / 2);
  }
  if (event.detonates)
    self->next_refill_frame = frame + STEPS_BETWEEN_BLASTS + 1;
  self->clicked = FALSE;
  return event;
}

static FlLaunch *
add_particle_launch (const Explosion *self, FlStep *step, const char *kernel)
{
  FlLaunch *launch = fl_step_add_launch (
      step, kernel, (guint64) self->lattice[0] * self->lattice[1], self->group_size);

  fl_launch_add_input (launch, MOTION + !(step->frame % 2));
  fl_launch_add_input (launch, STATUS + !(step->frame % 2));
  return launch;
}

static void
plan_claims (const Explosion *self, FlStep *step)
{
  FlLaunch *launch = add_particle_launch (self, step, "claim");

  fl_launch_add_output (launch, CLAIMS);
  fl_launch_add_output (launch, STAMPS);
  fl_launch_add_value (launch, self->lattice, sizeof self->lattice);
  fl_launch_add_uint (launch, fl_step_stamp (step));
  fl_step_add_output (step, (FlOutput){ CLAIMS, .poisoned = TRUE });
  fl_step_add_output (step, (FlOutput){ STAMPS, .poisoned = TRUE });
}

static void
plan (FlSimulation *simulation, FlStep *step)
{
  Explosion *self = (Explosion *) simulation;
  Event event = take_event (self, step->frame);
  FlOutput output = { .poisoned = TRUE,
                      .shown = TRUE,
                      .owners = { FL_OWNER_CELL, 0, { self->group_size } } };
  FlLaunch *launch;

  memcpy (step->notes, &event, sizeof event);
  output.buffer = MOTION + step->frame % 2;
  fl_step_add_output (step, output);
  output.buffer = STATUS + step->frame % 2;
  fl_step_add_output (step, output);

  if (!event.detonates)
    plan_claims (self, step);
  launch = add_particle_launch (self, step, event.detonates ? "detonate" : "advance");
  fl_launch_add_output (launch, MOTION + step->frame % 2);
  fl_launch_add_output (launch, STATUS + step->frame % 2);
  fl_launch_add_value (launch, self->lattice, sizeof self->lattice);
  fl_launch_add_uint (launch, fl_step_stamp (step));
  fl_launch_add_uint (launch, self->seed);
  if (event.detonates) {
    fl_launch_add_value (launch, &event.blast, sizeof event.blast);
    fl_launch_add_uint (launch, event.refills);
  } else {
    fl_launch_add_input (launch, CLAIMS);
    fl_launch_add_input (launch, FLOWS);
  }
}

static void
reference (const FlSimulation *simulation, const FlStep *step, const FlReferenceBuffer *buffers)
{
  const Explosion *self = (const Explosion *) simulation;
  guint to = step->frame % 2;
  FlAirStep air = {
    .columns = self->lattice[0],
    .rows = self->lattice[1],
    .seed = self->seed,
    .stamp = fl_step_stamp (step),
    .old_motion = buffers[MOTION + !to].before,
    .old_status = buffers[STATUS + !to].before,
    .motion = buffers[MOTION + to].expected,
    .status = buffers[STATUS + to].expected,
  };
  Event event;

  memcpy (&event, step->notes, sizeof event);
  if (event.detonates) {
    fl_air_detonate (&air, event.blast, event.refills);
    return;
  }
  fl_air_advance (&air, buffers[FLOWS].before, buffers[CLAIMS].expected);
  fl_expect_stamps (simulation, step, buffers, STAMPS);
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  fl_air_paint (shown->values[0], shown->values[1], simulation->picture_width,
                ((const Explosion *) simulation)->lattice[1] / 2, simulation->picture_height,
                pixels);
}

/* A particle is where it should be by now; a dead one, or a claim, is at its site. */
static gboolean
locate (const FlSimulation *simulation, const FlShown *shown, guint buffer, gsize cell,
        FlPixel *pixel)
{
  const Explosion *self = (const Explosion *) simulation;
  const FlMotion *motion = shown->values[0];
  const guint32 *status = shown->values[1];

  if (buffer > CLAIMS)
    return FALSE;
  if (buffer == CLAIMS || FL_STATUS_KIND (status[cell]) == FL_PARTICLE_DEAD)
    *pixel = (FlPixel){ cell % self->lattice[0] / 2, cell / self->lattice[0] / 2 };
  else
    *pixel = (FlPixel){ fl_palette_index (motion[cell].x, (int) simulation->picture_width - 1),
                        fl_palette_index (motion[cell].y, (int) simulation->picture_height - 1) };
  return TRUE;
}

static gsize
pick (const FlSimulation *simulation, const FlShown *shown, FlPixel pixel)
{
  const Explosion *self = (const Explosion *) simulation;
  const FlMotion *motion = shown->values[0];
  const guint32 *status = shown->values[1];
  float nearest_squared = INFINITY;
  gsize nearest = 0;

  for (gsize id = 0; id < (gsize) self->lattice[0] * self->lattice[1]; id++) {
    float dx = motion[id].x - ((float) pixel.x + 0.5f),
          dy = motion[id].y - ((float) pixel.y + 0.5f);

    if (dx * dx + dy * dy < nearest_squared && FL_STATUS_KIND (status[id]) != FL_PARTICLE_DEAD) {
      nearest_squared = dx * dx + dy * dy;
      nearest = id;
    }
  }
  return nearest;
}

const FlScenarioType fl_explosion_scenario = {
  .workload = {
  FL_SCENARIO_PROPERTIES,
  .id = "explosion",
  .title = N_ ("Explosion"),
  .summary = N_ ("A shock wave and a mushroom cloud, with a work-item for each particle"),
  .hint = N_ ("Click to detonate"),
  .default_size = { 500, 500 },
  .max_side = FL_AIR_MAX_SIDE,
  .sizes = { { 250, 250 }, { 500, 500 }, { 800, 500 }, { 1000, 1000 } },
  .short_run_frames = 100,
  .device_bytes_per_pixel = 160,
  .instance_size = sizeof (Explosion),
  .prepare = prepare,
  .point = point,
  .paint = paint,
  .locate = locate,
  .pick = pick,
  },
  .plan = plan,
  .reference = reference,
};
