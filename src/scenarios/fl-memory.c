/* Per-item memory stress: work-item n owns every element whose index is n modulo the items. */
#include "fl-hash.h"
#include "fl-palette.h"
#include "fl-parallel.h"
#include "fl-scenario-workload.h"

#include <glib/gi18n.h>
#include <math.h>

/* These keep a launch short: one item's accesses wait for each other, and all share one bus. */
#define MAX_WRITES_PER_ITEM (1 << 18)
#define MAX_WRITES_PER_LAUNCH (1 << 27)

#define TASK_CELLS 32768

enum {
  ITEMS,
  WIDTH,
  ROUNDS,
  IDLE,
  STAGGER,
};

enum {
  MEMORY,
  SHADES,
  REPORTS,
};

typedef struct {
  FlSimulation simulation;
  guint count;
  guint items;
  guint bits;
  guint group_size;
  guint32 palette[256];
} Memory;

static const FlChoice widths[] = {
  { "8", N_ ("8 bits") },
  { "16", N_ ("16 bits") },
  { "32", N_ ("32 bits") },
  { "64", N_ ("64 bits") },
  { NULL },
};

static const FlParameter parameters[] = {
  [ITEMS] = { "items", N_ ("Work-items"), N_ ("How many work-items share the elements"),
              FL_PARAMETER_NUMBER, 256, 1, 1 << 20 },
  [WIDTH] = { "width", N_ ("Element"), N_ ("Bits in an element"), FL_PARAMETER_CHOICE, 2,
              .choices = widths },
  [ROUNDS] = { "rounds", N_ ("Rounds"), N_ ("Values written and read back in one launch"),
               FL_PARAMETER_NUMBER, 1, 1, 4096 },
  [IDLE] = { "idle", N_ ("Skip every Nth"),
             N_ ("Every Nth work-item returns early and leaves its stripe black; 0 for none"),
             FL_PARAMETER_NUMBER, 0, 0, 1024 },
  [STAGGER] = { "stagger", N_ ("Staggered start"),
                N_ ("Each work-item begins at a different one of its elements"),
                FL_PARAMETER_SWITCH, FALSE },
};

static void
fill_shades (guint8 *shades, guint width, guint height)
{
  float unit = 1.0f / (float) MAX (width, height);

  for (guint row = 0; row < height; row++)
    for (guint column = 0; column < width; column++) {
      float x = (float) column * unit, y = (float) row * unit;
      float level = sinf (5.1f * x + 1.3f * sinf (4.0f * y)) + sinf (4.3f * y - 2.0f * x + 1.0f) +
                    4.0f * hypotf (x - 0.68f, y - 0.34f);

      shades[(gsize) row * width + column] = (int) (level * 72.0f + 1024.0f);
    }
}

static gboolean
check_launch_is_short (const Memory *self, GError **error)
{
  guint64 rounds = self->simulation.config.values[ROUNDS];

  if (rounds * ((self->count + self->items - 1) / self->items) > MAX_WRITES_PER_ITEM)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("One work-item would write more than %d values in a launch, which could "
                       "freeze the screen. Use more work-items, fewer rounds or a smaller size."),
                    MAX_WRITES_PER_ITEM);
  if (rounds * self->count > MAX_WRITES_PER_LAUNCH)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A launch would write more than %d values, which could freeze the screen. "
                       "Use fewer rounds or a smaller size."),
                    MAX_WRITES_PER_LAUNCH);
  return TRUE;
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  static const FlElement elements[] = { FL_ELEMENT_UCHAR, FL_ELEMENT_USHORT, FL_ELEMENT_UINT,
                                        FL_ELEMENT_ULONG };
  static const char *const report_channels[] = { "errors", "stamp" };
  /* It ends where it begins, on the black of memory that nobody wrote. */
  static const FlColourStop stops[] = {
    { 0.0f, 0x000000 },  { 0.14f, 0x0a1e4a }, { 0.32f, 0x1464b4 }, { 0.46f, 0x35c1d9 },
    { 0.55f, 0xd9fbee }, { 0.66f, 0x3fcf9f }, { 0.84f, 0x0b4f55 }, { 1.0f, 0x000305 },
  };
  Memory *self = (Memory *) simulation;
  const FlConfig *config = &simulation->config;
  FlElement element = elements[config->values[WIDTH]];
  FlBuffer *shades;

  self->count = config->width * config->height;
  self->items = config->values[ITEMS];
  self->bits = 8 * fl_element_size (element);
  self->group_size = fl_simulation_fit_group (simulation, device, 64);
  if (self->bits == 64 && !device->has_long)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("This device has no 64-bit integers."));
  if (!check_launch_is_short (self, error))
    return FALSE;

  fl_case_add_option (simulation->work, "-DELEMENT=%s -DBITS=%u", fl_element_name (element),
                      self->bits);
  fl_buffer_define (
      fl_case_add_buffer (simulation->work, "memory", element, 1, config->width, config->height));
  shades = fl_case_add_buffer (simulation->work, "shades", FL_ELEMENT_UCHAR, 1, config->width,
                               config->height);
  shades->constant = TRUE;
  fill_shades (fl_buffer_define (shades), config->width, config->height);
  fl_case_add_buffer (simulation->work, "reports", FL_ELEMENT_UINT, 2, self->items, 1)
      ->channel_names = report_channels;
  fl_palette_fill (self->palette, 256, stops, G_N_ELEMENTS (stops));
  return TRUE;
}

static void
plan (FlSimulation *simulation, FlStep *step)
{
  const Memory *self = (Memory *) simulation;
  const gint64 *values = simulation->config.values;
  FlLaunch *launch = fl_step_add_launch (step, "stress_memory", self->items, self->group_size);

  fl_launch_add_output (launch, MEMORY);
  fl_launch_add_input (launch, SHADES);
  fl_launch_add_output (launch, REPORTS);
  fl_launch_add_uint (launch, self->count);
  fl_launch_add_uint (launch, self->items);
  fl_launch_add_uint (launch, values[ROUNDS]);
  fl_launch_add_uint (launch, values[IDLE]);
  fl_launch_add_uint (launch, values[STAGGER]);
  fl_launch_add_uint (launch, step->frame);
  fl_launch_add_uint (launch, simulation->config.seed);
  fl_launch_add_uint (launch, fl_step_stamp (step));

  /* The memory needs no poison: every value that is written differs from the last frame's. */
  fl_step_add_output (
      step, (FlOutput){ MEMORY, .shown = TRUE,
                        .owners = { FL_OWNER_MODULO, self->items, { self->group_size } } });
  fl_step_add_output (step, (FlOutput){ REPORTS, .poisoned = TRUE,
                                        .owners = { FL_OWNER_CELL, 0, { self->group_size } } });
}

typedef struct {
  const Memory *self;
  const guint8 *shades;
  void *memory;
  guint32 turn;
} Expectation;

FL_VECTORISED static void
expect_values (gsize begin, gsize end, gpointer data)
{
  const Expectation job = *(Expectation *) data;
  guint32 salt = fl_hash (job.turn + job.self->simulation.config.seed);

#define NOISE(i) fl_hash ((guint32) (i) ^ salt)
#define HIGH_WORD(i) ((guint32) (guint8) (job.shades[i] + job.turn) << 24 | NOISE (i) >> 8)
  if (job.self->bits == 8)
    for (gsize i = begin; i < end; i++)
      ((guint8 *) job.memory)[i] = HIGH_WORD (i) >> 24;
  else if (job.self->bits == 16)
    for (gsize i = begin; i < end; i++)
      ((guint16 *) job.memory)[i] = HIGH_WORD (i) >> 16;
  else if (job.self->bits == 32)
    for (gsize i = begin; i < end; i++)
      ((guint32 *) job.memory)[i] = HIGH_WORD (i);
  else
    for (gsize i = begin; i < end; i++)
      ((guint64 *) job.memory)[i] = (guint64) HIGH_WORD (i) << 32 | fl_hash (~NOISE (i));
#undef HIGH_WORD
#undef NOISE
}

static void
blank_idle_items (const Memory *self, guint8 *memory)
{
  gsize period = self->simulation.config.values[IDLE];
  guint size_bytes = self->bits / 8;

  for (gsize row = 0; period > 0 && row < self->count; row += self->items)
    for (gsize item = period - 1; item < self->items && row + item < self->count; item += period)
      memset (memory + (row + item) * size_bytes, 0, size_bytes);
}

/* Only the last round's values are left. */
static void
reference (const FlSimulation *simulation, const FlStep *step, const FlReferenceBuffer *buffers)
{
  const Memory *self = (const Memory *) simulation;
  Expectation job = { self, buffers[SHADES].before, buffers[MEMORY].expected,
                      step->frame + simulation->config.values[ROUNDS] - 1 };
  guint32 *reports = buffers[REPORTS].expected;

  fl_parallel_for (self->count, TASK_CELLS, expect_values, &job);
  blank_idle_items (self, job.memory);
  for (gsize item = 0; item < self->items; item++) {
    reports[2 * item] = 0;
    reports[2 * item + 1] = fl_step_stamp (step);
  }
}

typedef struct {
  const Memory *self;
  const guint8 *memory;
  guint32 *pixels;
} Painting;

static void
paint_cells (gsize begin, gsize end, gpointer data)
{
  const Painting *job = data;
  gsize size_bytes = job->self->bits / 8;

  for (gsize i = begin; i < end; i++)
    job->pixels[i] = job->self->palette[job->memory[(i + 1) * size_bytes - 1]];
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  Painting job = { (const Memory *) simulation, shown->values[0], pixels };

  fl_parallel_for (job.self->count, TASK_CELLS, paint_cells, &job);
}

/* A report shows at its work-item's first element. */
static gboolean
locate (const FlSimulation *simulation, const FlShown *shown, guint buffer, gsize cell,
        FlPixel *pixel)
{
  cell %= ((const Memory *) simulation)->count;
  *pixel = (FlPixel){ cell % simulation->config.width, cell / simulation->config.width };
  return TRUE;
}

const FlScenarioType fl_memory_scenario = {
  .workload = {
  FL_SCENARIO_PROPERTIES,
  .id = "memory",
  .title = N_ ("Memory stress"),
  .summary = N_ ("Each work-item writes and reads back its own stripe of memory"),
  .default_size = { 256, 256 },
  .max_side = 8192,
  .sizes = { { 256, 256 }, { 512, 512 }, { 1024, 1024 }, { 2048, 2048 } },
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .short_run_frames = 256,
  .device_bytes_per_pixel = 9,
  .instance_size = sizeof (Memory),
  .prepare = prepare,
  .paint = paint,
  .locate = locate,
  },
  .plan = plan,
  .reference = reference,
};
