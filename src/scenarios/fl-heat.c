/* Heat sweep: a frame is a step along the rows and a step along the columns. */
#include "fl-bytes.h"
#include "fl-hash.h"
#include "fl-heat-confirm.h"
#include "fl-heat-plate.h"
#include "fl-heat-reference.h"
#include "fl-scenario-workload.h"

#include <glib/gi18n.h>
#include <math.h>

/* Per time step, on a plate of REFERENCE_SIDE cells. */
#define REFERENCE_SIDE 512.0f
#define CONDUCTANCE 0.25f
#define COOLING 0.0016f

/* Rounding errors grow with the conductance, so a finer plate takes shorter time steps. */
#define MAX_REFINEMENT 8.0f

enum {
  PIVOTS_FROM,
};

enum {
  FROM_HOST,
  FROM_DEVICE,
};

/* Buffers come in pairs: the first of each is for the row sweep, the second for the columns. */
enum {
  SWEPT = 0,
  LINKS = 2,
  PIVOTS = 4,
  STAMPS = 6,
  HEATERS = 8,
};

enum {
  ROWS,
  COLUMNS,
};

typedef struct {
  FlSimulation simulation;
  FlPlate plate;
  FlSweep sweeps[2];
  float *expected_pivots[2];   /* If the device eliminates. */
  float *leaning_pivots[2][2]; /* Least and greatest, if the device's division is inexact. */
  FlAllowance allowance;
  float time_step;
  guint group_size;

  FlPixel brush;
  gboolean brush_held;
  gboolean brush_due; /* Even a click that ends between two frames leaves its mark. */
} Heat;

G_STATIC_ASSERT (sizeof (FlHeating) <= FL_STEP_NOTES_SIZE);

static const FlChoice pivot_sources[] = {
  [FROM_HOST] = { "host", N_ ("Host") },
  [FROM_DEVICE] = { "device", N_ ("Device") },
  { NULL },
};

static const FlParameter parameters[] = {
  [PIVOTS_FROM] = { "pivots", N_ ("Division on"),
                    N_ ("Where the pivots are divided: if the host does it, every device must be "
                        "exact"),
                    FL_PARAMETER_CHOICE, FROM_HOST, .choices = pivot_sources },
};

static gboolean
device_eliminates (const Heat *self)
{
  return self->simulation.config.values[PIVOTS_FROM] == FROM_DEVICE;
}

static FlBuffer *
add_field (Heat *self, const char *name, FlElement element, gboolean constant)
{
  const FlConfig *config = &self->simulation.config;
  FlBuffer *buffer =
      fl_case_add_buffer (self->simulation.work, name, element, 1, config->width, config->height);

  buffer->constant = constant;
  return buffer;
}

static void
add_buffers (Heat *self)
{
  const FlConfig *config = &self->simulation.config;

  add_field (self, "after_rows", FL_ELEMENT_FLOAT, FALSE);
  add_field (self, "temperature", FL_ELEMENT_FLOAT, FALSE);
  add_field (self, "row_links", FL_ELEMENT_UCHAR, TRUE);
  add_field (self, "column_links", FL_ELEMENT_UCHAR, TRUE);
  add_field (self, "row_pivots", FL_ELEMENT_FLOAT, !device_eliminates (self));
  add_field (self, "column_pivots", FL_ELEMENT_FLOAT, !device_eliminates (self));
  fl_case_add_buffer (self->simulation.work, "row_stamps", FL_ELEMENT_UINT, 1, 1, config->height);
  fl_case_add_buffer (self->simulation.work, "column_stamps", FL_ELEMENT_UINT, 1, config->width, 1);
  add_field (self, "heaters", FL_ELEMENT_UCHAR, TRUE);
}

static void
prepare_sweep (Heat *self, guint direction, float refinement)
{
  const FlCase *work = self->simulation.work;
  FlBuffer *pivots = fl_case_buffer (work, PIVOTS + direction);
  guint8 *links = fl_buffer_define (fl_case_buffer (work, LINKS + direction));
  FlSweep *sweep = &self->sweeps[direction];

  fl_plate_fill_links (&self->plate, direction == ROWS, links);
  *sweep = (FlSweep){
    .width = self->plate.width,
    .height = self->plate.height,
    .along_rows = direction == ROWS,
    .links = links,
    .conductance = CONDUCTANCE * refinement * self->time_step,
    .retention = 1 + COOLING * self->time_step,
    .inflow = COOLING * self->time_step * FL_AMBIENT_TEMPERATURE,
  };
  /* The host's pivots are quickly made again, and would be half of what a large plate keeps. */
  pivots->supplied = !device_eliminates (self);
  if (pivots->supplied)
    return;

  self->expected_pivots[direction] = g_malloc (fl_buffer_size (pivots));
  fl_sweep_eliminate (sweep, 0, self->expected_pivots[direction]);
  for (int side = 0; side < 2 && self->allowance == FL_ALLOWANCE_BOUNDS; side++) {
    self->leaning_pivots[direction][side] = g_malloc (fl_buffer_size (pivots));
    fl_sweep_eliminate (sweep, 2 * side - 1, self->leaning_pivots[direction][side]);
  }
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  Heat *self = (Heat *) simulation;
  const FlConfig *config = &simulation->config;
  FlCase *work = simulation->work;
  float fineness = (float) MAX (MIN (config->width, config->height), 32) / REFERENCE_SIDE;
  float refinement = fineness * fineness;
  gboolean tiled = device->type != FL_DEVICE_CPU && device->local_memory_bytes >= 16384;

  self->time_step = MIN (1, MAX_REFINEMENT / refinement);
  self->group_size = fl_simulation_fit_group (simulation, device, tiled ? 32 : 128);
  fl_case_add_option (work, "-DGROUP=%u", self->group_size);
  if (tiled)
    fl_case_add_option (work, "-DTILED");
  if (device_eliminates (self)) {
    fl_case_add_option (work, "-DDEVICE_PIVOTS");
    if (device->divides_exactly)
      fl_case_add_option (work, "-cl-fp32-correctly-rounded-divide-sqrt");
    else
      self->allowance = FL_ALLOWANCE_BOUNDS;
  }

  add_buffers (self);
  fl_plate_init (&self->plate, config->width, config->height,
                 fl_buffer_define (fl_case_buffer (work, HEATERS)),
                 fl_buffer_define (fl_case_buffer (work, SWEPT + COLUMNS)));
  prepare_sweep (self, ROWS, refinement);
  prepare_sweep (self, COLUMNS, refinement);
  return TRUE;
}

static void
clear (FlSimulation *simulation)
{
  Heat *self = (Heat *) simulation;

  fl_plate_clear (&self->plate);
  for (guint direction = ROWS; direction <= COLUMNS; direction++) {
    g_free (self->expected_pivots[direction]);
    g_free (self->leaning_pivots[direction][0]);
    g_free (self->leaning_pivots[direction][1]);
  }
}

static void
point (FlSimulation *simulation, FlPointerAction action, FlPixel pixel)
{
  Heat *self = (Heat *) simulation;

  self->brush_held = action != FL_POINTER_RELEASE;
  if (self->brush_held) {
    self->brush = pixel;
    self->brush_due = TRUE;
  }
}

/* Centres fall on whole cells, so that no squared distance is small enough to be a denormal. */
static FlFlame
flame_at (const Heat *self, double x, double y, float power)
{
  float radius = MAX (0.03f * (float) MIN (self->plate.width, self->plate.height), 1.5f);

  return (FlFlame){ (float) round (x), (float) round (y), 1 / (radius * radius), power };
}

static FlHeating
plan_heating (Heat *self, guint64 frame)
{
  double time = (double) frame * self->time_step;
  double angle = time * 0.011 + fl_hash (self->simulation.config.seed) % 628 * 0.01;
  double orbit = 0.5 * MIN (self->plate.width, self->plate.height) * (0.7 + 0.19 * sin (time / 83));
  FlHeating heating = {
    .pulse = (float) (0.13 + 0.07 * sin (time / 55)) * self->time_step,
    .flames = {
      flame_at (self, self->plate.width / 2.0 + orbit * cos (angle),
                self->plate.height / 2.0 + orbit * sin (angle), 130 * self->time_step),
      flame_at (self, self->brush.x, self->brush.y, self->brush_due ? 420 : 0),
    },
  };

  self->brush_due = self->brush_held;
  return heating;
}

static void
plan (FlSimulation *simulation, FlStep *step)
{
  Heat *self = (Heat *) simulation;
  guint direction = step->index;
  const FlSweep *sweep = &self->sweeps[direction];
  FlOwners owners = { direction == ROWS ? FL_OWNER_ROW : FL_OWNER_COLUMN, 0, { self->group_size } };
  FlLaunch *launch =
      fl_step_add_launch (step, direction == ROWS ? "sweep_rows" : "sweep_columns",
                          direction == ROWS ? sweep->height : sweep->width, self->group_size);

  step->label = direction == ROWS ? N_ ("row sweep") : N_ ("column sweep");
  step->ends_frame = direction == COLUMNS;

  fl_launch_add_input (launch, SWEPT + !direction);
  fl_launch_add_output (launch, SWEPT + direction);
  fl_launch_add_input (launch, LINKS + direction);
  if (device_eliminates (self))
    fl_launch_add_output (launch, PIVOTS + direction);
  else
    fl_launch_add_input (launch, PIVOTS + direction);
  fl_launch_add_output (launch, STAMPS + direction);
  fl_launch_add_uint (launch, sweep->width);
  fl_launch_add_uint (launch, sweep->height);
  fl_launch_add_float (launch, sweep->conductance);
  fl_launch_add_float (launch, sweep->retention);
  fl_launch_add_float (launch, sweep->inflow);
  fl_launch_add_uint (launch, fl_step_stamp (step));
  if (direction == ROWS) {
    FlHeating heating = plan_heating (self, step->frame);

    fl_launch_add_input (launch, HEATERS);
    fl_launch_add_float (launch, heating.pulse);
    fl_launch_add_value (launch, &heating.flames[0], sizeof (FlFlame));
    fl_launch_add_value (launch, &heating.flames[1], sizeof (FlFlame));
    memcpy (step->notes, &heating, sizeof heating);
  }

  fl_step_add_output (step, (FlOutput){ SWEPT + direction, .poisoned = TRUE, .shown = TRUE,
                                        .allowance = self->allowance, .owners = owners });
  fl_step_add_output (step, (FlOutput){ STAMPS + direction, .poisoned = TRUE, .owners = owners });
  if (device_eliminates (self))
    fl_step_add_output (step, (FlOutput){ PIVOTS + direction, .poisoned = TRUE,
                                          .allowance = self->allowance, .owners = owners });
}

static void
supply (const FlSimulation *simulation, const FlStep *step, guint buffer, void *contents)
{
  fl_sweep_eliminate (&((const Heat *) simulation)->sweeps[buffer - PIVOTS], 0, contents);
}

/* Returns @heating filled in, or NULL for a step that adds no heat. */
static const FlHeating *
recall_heating (const FlStep *step, const FlReferenceBuffer *buffers, FlHeating *heating)
{
  if (step->index != ROWS)
    return NULL;
  memcpy (heating, step->notes, sizeof *heating);
  heating->heaters = buffers[HEATERS].before;
  return heating;
}

static void
reference (const FlSimulation *simulation, const FlStep *step, const FlReferenceBuffer *buffers)
{
  const Heat *self = (const Heat *) simulation;
  guint direction = step->index;
  const FlSweep *sweep = &self->sweeps[direction];
  const FlReferenceBuffer *swept = &buffers[SWEPT + direction];
  const FlReferenceBuffer *device_pivots = &buffers[PIVOTS + direction];
  const float *before = buffers[SWEPT + !direction].before;
  gsize size_bytes = fl_buffer_size (fl_case_buffer (simulation->work, PIVOTS + direction));
  const float *pivots =
      device_eliminates (self) ? self->expected_pivots[direction] : device_pivots->before;
  FlHeating noted;
  const FlHeating *heating = recall_heating (step, buffers, &noted);

  fl_sweep_solve (sweep, pivots, heating, before, swept->expected);
  if (device_eliminates (self))
    memcpy (device_pivots->expected, pivots, size_bytes);
  for (guint side = 0; side < 2 && self->allowance == FL_ALLOWANCE_BOUNDS; side++) {
    pivots = self->leaning_pivots[direction][side];
    fl_sweep_solve (sweep, pivots, heating, before, swept->permitted[side]);
    memcpy (device_pivots->permitted[side], pivots, size_bytes);
  }
  fl_expect_stamps (simulation, step, buffers, STAMPS + direction);
}

static gboolean
confirm (const FlSimulation *simulation, const FlStep *step, const FlReferenceBuffer *buffers)
{
  const Heat *self = (const Heat *) simulation;
  guint direction = step->index;
  gsize size_bytes = fl_buffer_size (fl_case_buffer (simulation->work, PIVOTS + direction));
  FlHeating noted;

  if (!fl_confirm_stamps (simulation, step, buffers, STAMPS + direction))
    return FALSE;
  if (device_eliminates (self) && !fl_memory_equal (buffers[PIVOTS + direction].actual,
                                                    self->expected_pivots[direction], size_bytes))
    return FALSE;
  return fl_sweep_confirm (&self->sweeps[direction], recall_heating (step, buffers, &noted),
                           buffers[SWEPT + !direction].before, buffers[SWEPT + direction].actual);
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  fl_plate_paint (&((const Heat *) simulation)->plate, shown->values[0], pixels);
}

static void
paint_row (const FlSimulation *simulation, const FlShown *shown, FlPixel first, guint step,
           guint count, guint32 *pixels)
{
  const FlPlate *plate = &((const Heat *) simulation)->plate;

  fl_plate_paint_cells (plate, shown->values[0], (gsize) first.y * plate->width + first.x, step,
                        count, pixels);
}

/* On a graphics card, the default size is too small to be limited by the bus. */
static void
add_bench_configs (const FlWorkload *workload, const FlDeviceInfo *device, GArray *configs)
{
  FlConfig config;

  fl_config_init (&config, workload);
  for (guint side = 2048; side <= 4096 && device->type == FL_DEVICE_GPU; side *= 2) {
    config.width = config.height = side;
    g_array_append_val (configs, config);
  }
}

const FlScenarioType fl_heat_scenario = {
  .workload = {
  FL_SCENARIO_PROPERTIES,
  .id = "heat",
  .title = N_ ("Heat sweep"),
  .summary = N_ ("Conduction, with a work-item for each line: a bad one draws a stripe"),
  .hint = N_ ("Drag to add heat"),
  .default_size = { 512, 512 },
  .max_side = 8192,
  .sizes = { { 512, 512 }, { 1024, 1024 }, { 2048, 2048 }, { 4096, 4096 } },
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .short_run_frames = 100,
  .device_bytes_per_pixel = 19,
  .drags = TRUE,
  .instance_size = sizeof (Heat),
  .prepare = prepare,
  .clear = clear,
  .point = point,
  .paint = paint,
  .paint_row = paint_row,
  .add_bench_configs = add_bench_configs,
  },
  .plan = plan,
  .supply = supply,
  .reference = reference,
  .confirm = confirm,
};
