/* A tiled matrix product in local memory, and three classic ways to get it wrong. */
#include "fl-hash.h"
#include "fl-palette.h"
#include "fl-parallel.h"
#include "fl-scenario-workload.h"

#include <glib/gi18n.h>
#include <math.h>

/* Up to this side, the factors are single digits and change slowly enough to check by eye. */
#define MAX_READABLE_SIDE 12

/* Multiplications in one launch, which keeps it short. */
#define GPU_LAUNCH_WORK (1u << 30)
#define CPU_LAUNCH_WORK (1u << 26)

#define WAVE_STEPS 4096
#define MAX_WAVE_CYCLES 4
#define SHADES 1024
#define BLOCK_ROWS 4
#define BLOCK_COLUMNS 512

enum {
  VARIANT,
};

enum {
  CORRECT,
  WRONG_INDEX,
  UNINITIALISED,
  NO_BARRIER,
};

enum {
  LEFT,
  RIGHT,
  PRODUCT,
  STAMPS,
};

typedef struct {
  FlSimulation simulation;
  guint tile;
  guint rows_per_launch;
  gboolean readable;
  float wave[WAVE_STEPS];
  float typical_result;
  guint32 palette[SHADES];
} Matmul;

static const FlChoice variants[] = {
  [CORRECT] = { "correct", N_ ("Correct") },
  [WRONG_INDEX] = { "wrong-index", N_ ("Mistake: wrong index") },
  [UNINITIALISED] = { "uninitialised", N_ ("Mistake: uninitialised") },
  [NO_BARRIER] = { "no-barrier", N_ ("Mistake: no barrier") },
  { NULL },
};

static const FlParameter parameters[] = {
  [VARIANT] = { "variant", N_ ("Kernel"),
                N_ ("The correct kernel, or one with a deliberate mistake"), FL_PARAMETER_CHOICE,
                .choices = variants },
};

/* The factors are as large as they can be while every sum stays below 2²⁴, and so exact. */
static void
prepare_values (Matmul *self)
{
  static const FlColourStop stops[] = {
    { 0.0f, 0xd9f4ff },  { 0.17f, 0x3fa9e8 }, { 0.34f, 0x1b4a8f }, { 0.5f, 0x0d1020 },
    { 0.66f, 0x8a3d1c }, { 0.83f, 0xf09a38 }, { 1.0f, 0xfff3cf },
  };
  double terms = self->simulation.config.width;
  double largest = self->readable ? 9 : floor (sqrt (0x1p24 / terms));

  for (int i = 0; i < WAVE_STEPS; i++)
    self->wave[i] = (float) lround (largest * sin (2 * G_PI * i / WAVE_STEPS));
  self->typical_result = (float) (largest * largest * sqrt (terms) / 2);
  fl_palette_fill (self->palette, SHADES, stops, G_N_ELEMENTS (stops));
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  Matmul *self = (Matmul *) simulation;
  const FlConfig *config = &simulation->config;
  FlCase *work = simulation->work;
  guint budget = device->type == FL_DEVICE_GPU ? GPU_LAUNCH_WORK : CPU_LAUNCH_WORK;
  guint group_size = fl_simulation_fit_group (simulation, device, 256);
  /* The greatest power of two whose square fits a work-group. */
  guint tile = 1u << (g_bit_nth_msf (group_size, -1) / 2);

  self->tile = tile;
  self->rows_per_launch = MAX (budget / config->width / config->width / tile, 1) * tile;
  self->readable = MAX (config->width, config->height) <= MAX_READABLE_SIDE;
  simulation->seconds_per_frame = self->readable ? 1.5 : 0;
  prepare_values (self);

  fl_case_add_option (work, "-DTILE=%u", tile);
  if (config->values[VARIANT] == WRONG_INDEX)
    fl_case_add_option (work, "-DWRONG_INDEX");
  if (config->values[VARIANT] == UNINITIALISED)
    fl_case_add_option (work, "-DUNINITIALISED");
  if (config->values[VARIANT] != CORRECT)
    simulation->mistake = variants[config->values[VARIANT]].id;

  fl_case_add_buffer (work, "left", FL_ELEMENT_FLOAT, 1, config->width, config->height)->supplied =
      TRUE;
  fl_case_add_buffer (work, "right", FL_ELEMENT_FLOAT, 1, config->width, config->width)->supplied =
      TRUE;
  fl_case_add_buffer (work, "product", FL_ELEMENT_FLOAT, 1, config->width, config->height);
  fl_case_add_buffer (work, "stamps", FL_ELEMENT_UINT, 1, (config->width + tile - 1) / tile,
                      (config->height + tile - 1) / tile);
  return TRUE;
}

static void
plan (FlSimulation *simulation, FlStep *step)
{
  const Matmul *self = (Matmul *) simulation;
  const FlConfig *config = &simulation->config;
  const char *kernel =
      config->values[VARIANT] == NO_BARRIER ? config->workload->racy_kernel : "multiply";

  for (guint top = 0; top < config->height; top += self->rows_per_launch) {
    FlLaunch *launch = fl_step_add_launch (step, kernel, config->width, self->tile);

    fl_launch_add_dimension (launch, MIN (self->rows_per_launch, config->height - top), self->tile);
    launch->global_offset[1] = top;
    fl_launch_add_input (launch, LEFT);
    fl_launch_add_input (launch, RIGHT);
    fl_launch_add_output (launch, PRODUCT);
    fl_launch_add_output (launch, STAMPS);
    fl_launch_add_uint (launch, config->width);
    fl_launch_add_uint (launch, config->height);
    fl_launch_add_uint (launch, fl_step_stamp (step));
  }
  fl_step_add_output (step,
                      (FlOutput){ PRODUCT, .poisoned = TRUE, .shown = TRUE,
                                  .owners = { FL_OWNER_GRID, 0, { self->tile, self->tile } } });
  fl_step_add_output (step, (FlOutput){ STAMPS, .poisoned = TRUE });
}

typedef struct {
  const Matmul *self;
  const float *left;
  const float *right;
  void *result;
  gboolean is_left;
  guint32 frame;
} Job;

/* Each column of the left factor and each row of the right is a wave that travels at its own
 * speed, so that the product is a smooth field that drifts. */
FL_VECTORISED static void
supply_rows (gsize begin, gsize end, gpointer data)
{
  const Job job = *(Job *) data;
  const FlConfig *config = &job.self->simulation.config;
  const guint32 width = config->width, salt = fl_hash (2 * config->seed + job.is_left);
  const guint32 turn_per_cell = G_MAXUINT32 / 256 * MAX_WAVE_CYCLES / MAX (width, config->height);
  const guint32 time = job.frame * (job.self->readable ? 77773 : 4096);

  for (guint32 y = begin; y < end; y++) {
    float *restrict row = (float *) job.result + (gsize) y * width;

#pragma omp simd
    for (guint32 x = 0; x < width; x++) {
      guint32 dice = fl_hash ((job.is_left ? x : y) ^ salt);
      guint32 turn = dice + (job.is_left ? y : x) * (dice % 256) * turn_per_cell +
                     time * (dice / 256 % 8192 - 4096) * (job.self->readable ? 37 : 1);

      row[x] = job.self->wave[(int) (turn / (G_MAXUINT32 / WAVE_STEPS + 1))];
    }
  }
}

static void
supply (const FlSimulation *simulation, const FlStep *step, guint buffer, void *contents)
{
  Job job = { (const Matmul *) simulation, .result = contents, .is_left = buffer == LEFT,
              .frame = step->frame };

  fl_parallel_for (fl_case_buffer (simulation->work, buffer)->height, 64, supply_rows, &job);
}

FL_VECTORISED static void
multiply_rows (gsize begin, gsize end, gpointer data)
{
  const Job job = *(Job *) data;
  const gsize width = job.self->simulation.config.width;

  for (gsize first = 0; first < width; first += BLOCK_COLUMNS)
    for (gsize top = begin; top < end; top += BLOCK_ROWS) {
      gsize columns = MIN (BLOCK_COLUMNS, width - first);
      float sums[BLOCK_ROWS][BLOCK_COLUMNS] = { 0 };

      for (gsize k = 0; k < width; k++) {
        float factors[BLOCK_ROWS];

        for (gsize row = 0; row < BLOCK_ROWS; row++)
          factors[row] = job.left[MIN (top + row, end - 1) * width + k];
#pragma omp simd
        for (gsize x = 0; x < columns; x++)
#pragma GCC unroll 4
          for (gsize row = 0; row < BLOCK_ROWS; row++)
            sums[row][x] += factors[row] * job.right[k * width + first + x];
      }
      for (gsize y = top; y < MIN (top + BLOCK_ROWS, end); y++)
        memcpy ((float *) job.result + y * width + first, sums[y - top], columns * sizeof (float));
    }
}

static void
reference (const FlSimulation *simulation, const FlStep *step, const FlReferenceBuffer *buffers)
{
  Job job = { (const Matmul *) simulation, buffers[LEFT].before, buffers[RIGHT].before,
              buffers[PRODUCT].expected };

  fl_parallel_for (simulation->config.height, (gsize) 4 * BLOCK_ROWS, multiply_rows, &job);
  fl_expect_stamps (simulation, step, buffers, STAMPS);
}

FL_VECTORISED static void
paint_cells (gsize begin, gsize end, gpointer data)
{
  const Job job = *(Job *) data;
  guint32 *restrict pixels = job.result;

#pragma omp simd
  for (gsize i = begin; i < end; i++) {
    float level = job.left[i] / job.self->typical_result;

    pixels[i] = job.self->palette[fl_palette_index (
        (0.5f + 0.5f * level / sqrtf (3 + level * level)) * SHADES, SHADES - 1)];
  }
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  Job job = { (const Matmul *) simulation, shown->values[0], .result = pixels };

  fl_parallel_for ((gsize) simulation->config.width * simulation->config.height, 65536, paint_cells,
                   &job);
}

const FlScenarioType fl_matmul_scenario = {
  .workload = {
  FL_SCENARIO_PROPERTIES,
  .id = "matmul",
  .title = N_ ("Matrix product"),
  .summary = N_ ("A tiled product in local memory, correct or with a classic mistake"),
  .default_size = { 180, 180 },
  .max_side = 2048,
  .sizes = { { 4, 4 }, { 180, 180 }, { 1000, 1000 }, { 2048, 2048 } },
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .short_run_frames = 50,
  .device_bytes_per_pixel = 12,
  .racy_kernel = "multiply_without_barriers",
  .instance_size = sizeof (Matmul),
  .prepare = prepare,
  .paint = paint,
  },
  .plan = plan,
  .supply = supply,
  .reference = reference,
};
