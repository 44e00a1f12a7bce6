/* Divergent control flow: each work-item searches its own row, in one of five equivalent ways. */
#include "fl-hash.h"
#include "fl-palette.h"
#include "fl-parallel.h"
#include "fl-scenario-workload.h"

#include <glib/gi18n.h>
#include <math.h>

#define START 0.6f
#define END (-0.6f)
#define N_FORMS 5
#define RUNS_IN_A_ROW 8
#define TASK_ROWS 64

enum {
  FORM,
  ROWS,
  ACTIVE,
  TURNS,
};

enum {
  GRADED,
  ALIKE,
  DIFFERENT,
};

enum {
  VALUES,
  MARKS,
  STAMPS,
};

typedef struct {
  FlSimulation simulation;
  guint group_size;
  guint n_bands;
} Branches;

/* A form's id is also the end of its kernel's name. */
static const FlChoice forms[] = {
  { "all", N_ ("All, in bands") },
  { "while", N_ ("while") },
  { "goto", N_ ("goto") },
  { "switch", N_ ("switch") },
  { "returns", N_ ("Early returns") },
  { "helper", N_ ("Helper function") },
  { NULL },
};

static const FlChoice row_kinds[] = {
  [GRADED] = { "graded", N_ ("Mixed") },
  [ALIKE] = { "alike", N_ ("All alike") },
  [DIFFERENT] = { "different", N_ ("All different") },
  { NULL },
};

static const FlChoice actives[] = { { "all", N_ ("All") }, { "one", N_ ("One") }, { NULL } };

static const FlChoice turns[] = {
  { "off", N_ ("No") },     { "0", N_ ("By bit 0") },
  { "1", N_ ("By bit 1") }, { "2", N_ ("By bit 2") },
  { "3", N_ ("By bit 3") }, { "4", N_ ("By bit 4") },
  { "5", N_ ("By bit 5") }, { NULL },
};

static const FlParameter parameters[] = {
  [FORM] = { "form", N_ ("Code"), N_ ("How the search is written"), FL_PARAMETER_CHOICE,
             .choices = forms },
  [ROWS] = { "rows", N_ ("Rows"), N_ ("How much the rows differ, and so the work-items’ paths"),
             FL_PARAMETER_CHOICE, .choices = row_kinds },
  [ACTIVE] = { "active", N_ ("Active items"),
               N_ ("Whether one work-item searches in each band, or all"), FL_PARAMETER_CHOICE,
               .choices = actives },
  [TURNS] = { "turns", N_ ("Take turns"),
              N_ ("Work-items take turns by a bit of their id, with a barrier between"),
              FL_PARAMETER_CHOICE, .choices = turns },
};

static guint
band_top (const Branches *self, guint band)
{
  return (band * self->simulation.config.height + self->n_bands - 1) / self->n_bands;
}

static guint
band_of (const Branches *self, gsize y)
{
  return y * self->n_bands / self->simulation.config.height;
}

static guint
form_of (const Branches *self, guint band)
{
  return self->n_bands > 1 ? band + 1 : self->simulation.config.values[FORM];
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  Branches *self = (Branches *) simulation;
  const FlConfig *config = &simulation->config;

  self->group_size = fl_simulation_fit_group (simulation, device, 64);
  self->n_bands = config->values[FORM] == 0 ? N_FORMS : 1;
  if (config->values[TURNS] > 0)
    fl_case_add_option (simulation->work, "-DTURN_BIT=%s", turns[config->values[TURNS]].id);
  fl_case_add_buffer (simulation->work, "values", FL_ELEMENT_FLOAT, 1, config->width,
                      config->height)
      ->supplied = TRUE;
  fl_case_add_buffer (simulation->work, "marks", FL_ELEMENT_FLOAT, 1, config->width,
                      config->height);
  fl_case_add_buffer (simulation->work, "stamps", FL_ELEMENT_UINT, 1, 1, config->height);

  for (guint band = 0; band < self->n_bands; band++)
    if (band_top (self, band + 1) >= band_top (self, band) + 8)
      fl_simulation_add_label (simulation, (FlPixel){ 0, band_top (self, band) },
                               forms[form_of (self, band)].label);
  return TRUE;
}

static void
plan (FlSimulation *simulation, FlStep *step)
{
  const Branches *self = (Branches *) simulation;
  FlOwners owners = { FL_OWNER_ROW, 0, { self->group_size } };

  for (guint band = 0; band < self->n_bands; band++) {
    guint top = band_top (self, band), bottom = band_top (self, band + 1);
    char kernel[32];
    FlLaunch *launch;

    if (top == bottom)
      continue;
    g_snprintf (kernel, sizeof kernel, "scan_%s", forms[form_of (self, band)].id);
    launch = fl_step_add_launch (step, kernel, bottom, self->group_size);
    fl_launch_add_input (launch, VALUES);
    fl_launch_add_output (launch, MARKS);
    fl_launch_add_output (launch, STAMPS);
    fl_launch_add_uint (launch, simulation->config.width);
    fl_launch_add_uint (launch, top);
    fl_launch_add_uint (launch, bottom);
    fl_launch_add_uint (launch, simulation->config.values[ACTIVE] ? top + 1 : bottom);
    fl_launch_add_uint (launch, fl_step_stamp (step));
  }
  fl_step_add_output (step, (FlOutput){ MARKS, .poisoned = TRUE, .shown = TRUE, .owners = owners });
  fl_step_add_output (step, (FlOutput){ STAMPS, .poisoned = TRUE, .owners = owners });
}

typedef struct {
  const Branches *self;
  guint64 frame;
  const float *from;
  void *to;
} Job;

/* From 0, where only two cells are set, to 1. The first rows of a graded band are alike. */
static double
variety_of (const Branches *self, gsize y)
{
  guint top = band_top (self, band_of (self, y)), bottom = band_top (self, band_of (self, y) + 1);
  gint64 kind = self->simulation.config.values[ROWS];

  if (kind == GRADED)
    return MAX (1.15 * (double) (y - top) / (bottom - top) - 0.15, 0);
  return kind == DIFFERENT ? 1 : 0;
}

/* The two cells fan out into swaying runs. */
static void
supply_rows (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  const FlConfig *config = &job->self->simulation.config;
  double width = config->width, time = (double) job->frame / 40;

  for (gsize y = begin; y < end; y++) {
    float *row = memset ((float *) job->to + y * config->width, 0, sizeof (float) * config->width);
    double variety = variety_of (job->self, y), down = (double) y / config->height;

    for (guint run = 0; run < RUNS_IN_A_ROW; run++) {
      double home = floor ((run < RUNS_IN_A_ROW / 2 ? 117 : 138) * (width > 139 ? 1 : width / 256));
      double phase = fl_hash (run + 97 * config->seed) % 628 / 100.0;
      double goal = width * (run + 0.5 + 0.3 * sin (time + phase + 26 * down)) / RUNS_IN_A_ROW;
      double reach = variety * width * (0.017 + 0.014 * sin (1.3 * time - 2 * phase + 41 * down));
      double centre = home + 0.5 + (goal - home) * variety * (2 - variety);

      for (int x = MAX ((int) (centre - reach), 0); x <= MIN (centre + reach, width - 1); x++)
        row[x] = (float) (run + 1) * (x % 2 ? 0.25f : -0.25f);
    }
  }
}

static void
supply (const FlSimulation *simulation, const FlStep *step, guint buffer, void *contents)
{
  Job job = { (const Branches *) simulation, step->frame, .to = contents };

  fl_parallel_for (simulation->config.height, TASK_ROWS, supply_rows, &job);
}

/* No search at all: a mark is where a cell differs in kind from the one before. */
FL_VECTORISED static void
mark_rows (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  const FlConfig *config = &job->self->simulation.config;
  gsize width = config->width;

  for (gsize y = begin; y < end; y++) {
    const float *restrict values = job->from + y * width;
    float *restrict marks = (float *) job->to + y * width;

    marks[0] = values[0] != 0 ? START : 0;
    for (gsize x = 1; x < width; x++) {
      float mark = values[x] != 0 ? START : END;

      marks[x] = (values[x] != 0) == (values[x - 1] != 0) ? 0 : mark;
    }
    if (config->values[ACTIVE] && y != band_top (job->self, band_of (job->self, y)))
      memset (marks, 0, width * sizeof *marks);
  }
}

static void
reference (const FlSimulation *simulation, const FlStep *step, const FlReferenceBuffer *buffers)
{
  Job job = { (const Branches *) simulation, .from = buffers[VALUES].before,
              .to = buffers[MARKS].expected };

  fl_parallel_for (simulation->config.height, TASK_ROWS, mark_rows, &job);
  fl_expect_stamps (simulation, step, buffers, STAMPS);
}

/* Light is switched on by each start and off by each end, so one missing mark floods the rest of
 * its row: with light if it is an end, with red if it is a start. */
static void
paint_rows (gsize begin, gsize end, gpointer data)
{
  static const guint32 hues[N_FORMS] = { 0x2f7fe0, 0x18b0c0, 0x35b872, 0xa9b832, 0xe89a2c };
  const Job *job = data;
  gsize width = job->self->simulation.config.width;

  for (gsize y = begin; y < end; y++) {
    guint32 hue = hues[form_of (job->self, band_of (job->self, y)) - 1];
    guint32 dark = fl_colour_mix (0x07090f, hue, 14 + (guint) (22 * variety_of (job->self, y)));
    guint32 *pixels = (guint32 *) job->to + y * width;
    int depth = 0;

    for (gsize x = 0; x < width; x++) {
      float mark = job->from[y * width + x];

      depth += (mark == START) - (mark == END);
      if (mark == START)
        pixels[x] = fl_colour_mix (hue, 0xffffff, 190);
      else if (mark == END)
        pixels[x] = fl_colour_mix (hue, 0, 130);
      else if (mark != 0)
        pixels[x] = FL_OPAQUE | 0xffffff;
      else if (depth > 0)
        pixels[x] = FL_OPAQUE | hue;
      else
        pixels[x] = FL_OPAQUE | (depth < 0 ? 0xb3261e : dark);
    }
  }
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  Job job = { (const Branches *) simulation, .from = shown->values[0], .to = pixels };

  fl_parallel_for (simulation->config.height, TASK_ROWS, paint_rows, &job);
}

const FlScenarioType fl_branches_scenario = {
  .workload = {
  FL_SCENARIO_PROPERTIES,
  .id = "branches",
  .title = N_ ("Branches"),
  .summary = N_ ("One search written in five ways, to catch a compiler that branches wrongly"),
  .default_size = { 256, 256 },
  .max_side = 4096,
  .sizes = { { 256, 256 }, { 512, 512 }, { 1024, 1024 }, { 2048, 2048 } },
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .short_run_frames = 100,
  .device_bytes_per_pixel = 8,
  .instance_size = sizeof (Branches),
  .prepare = prepare,
  .paint = paint,
  },
  .plan = plan,
  .supply = supply,
  .reference = reference,
};
