#include "fl-burn-workload.h"

#include "fl-burn-map.h"
#include "fl-burn-source.h"
#include "fl-freeze.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* In a frozen frame. */
#define FROZEN_GROUPS 16
#define RESULT_WORDS (sizeof (FlBurnResult) / sizeof (guint32))

static const FlParameter parameters[] = {
  [FL_BURN_LOAD] = { "load", N_ ("Load"), N_ ("Some faults come only while the load changes"),
                     FL_PARAMETER_CHOICE, FL_BURN_STEADY, .choices = fl_burn_loads },
  [FL_BURN_WORK] = { "work", N_ ("Operations"), N_ ("Which part of the compute units is worked"),
                     FL_PARAMETER_CHOICE, FL_BURN_ALL_WORKS, .choices = fl_burn_works },
  [FL_BURN_LIMIT] = { "limit", N_ ("Limit in °C"),
                      N_ ("The temperature of the core at which the burn stops"),
                      FL_PARAMETER_NUMBER, FL_DEFAULT_LIMIT_CELSIUS, FL_LOWEST_LIMIT_CELSIUS,
                      FL_HIGHEST_LIMIT_CELSIUS },
};

/* The launch of the first error, or else a short one; with a few work-groups. */
static FlBurnLaunch
choose_frozen_launch (const FlBurn *burn, const FlBurnReport *report)
{
  FlBurnLaunch launch = { .work = g_bit_nth_lsf (burn->works, -1),
                          .sweeps = FL_BURN_MIN_SWEEPS,
                          .n_problems = FL_BURN_PROBLEMS,
                          .n_groups = FROZEN_GROUPS };

  if (report->n_records > 0) {
    launch.work = report->records[0].launch.work;
    launch.sweeps = report->records[0].launch.sweeps;
  }
  return launch;
}

static void
add_frozen_launch (FlTest *test, const FlFrame *frame, const FlBurnReport *report)
{
  const FlBurn *burn = (const FlBurn *) frame->simulation;
  FlBurnLaunch launch = choose_frozen_launch (burn, report);
  FlCase *work = test->work;
  guint index = work->buffers->len;
  FlBuffer *results =
      fl_case_add_buffer (work, "results", FL_ELEMENT_UINT, 1, RESULT_WORDS, FROZEN_GROUPS);
  FlBurnResult *expected = g_new0 (FlBurnResult, FROZEN_GROUPS);
  FlBurnAnswer answers[FL_BURN_PROBLEMS];

  for (guint i = 0; i < FL_BURN_PROBLEMS; i++) {
    FlBurnProblem problem = fl_burn_get_problem (burn, &launch, i);

    answers[i] = fl_burn_problem_solve (&problem, NULL);
  }
  for (guint group = 0; group < FROZEN_GROUPS; group++) {
    FlBurnAnswer answer = answers[fl_burn_launch_get_problem (&launch, group)];

    expected[group] = (FlBurnResult){ .stamped_digest = answer.digest, .tally = answer.tally };
  }
  memset (fl_buffer_define (results), 0, fl_buffer_size (results));
  results->use = FL_USE_OUTPUT;
  test->results[index].expected = g_bytes_new_take (expected, fl_buffer_size (results));

  fl_case_add_buffer (work, "stream", FL_ELEMENT_UINT, 1,
                      fl_burn_get_group_bytes (burn) / sizeof (guint32), FROZEN_GROUPS)
      ->use = FL_USE_SCRATCH;
  fl_burn_plan_launch (burn, &launch, index, index + 1, fl_case_add_launch (work, ""));
  if (frame->totals.plant != FL_PLANT_NONE)
    fl_case_plant (work, frame->totals.plant, burn->simulation.config.seed, frame->number);
}

/* It reads no units, so it builds with any driver. */
static FlTest *
freeze (const FlFrame *frame)
{
  const FlBurnReport *report = fl_burn_report_of_frame (frame);
  /* A frame from a recording has no report, and its case is frozen already. */
  g_autoptr (FlCase) work = fl_case_copy (report != NULL ? frame->simulation->work : frame->work);
  FlTest *test = fl_test_new (work);

  if (report != NULL)
    add_frozen_launch (test, frame, report);
  fl_frame_name_test (frame, test);
  fl_test_drop_unused_buffers (test);
  return test;
}

static void
make_small (FlConfig *config)
{
  config->values[FL_BURN_LOAD] = FL_BURN_STEADY;
  config->values[FL_BURN_IS_SMALL] = TRUE;
}

static void
add_run_members (const FlConfig *config, const FlTotals *totals, GVariantBuilder *members)
{
  fl_config_add_members (config, members);
  /* A frame's own members replace this, but a run may fail before it has one. */
  fl_members_add_text (members, "units", NULL);
}

static void
record (const FlFrame *frame, GVariantBuilder *members)
{
  const FlSimulation *simulation = frame->simulation;
  FlShown shown = fl_frame_get_shown (frame, TRUE);
  guint tiles = 0;
  guint number;

  for (guint y = 0; y < simulation->picture_height; y++)
    for (guint x = 0; x < simulation->picture_width; x++)
      tiles += fl_burn_map_number_tile (simulation, &shown, (FlPixel){ x, y }, &number);
  fl_members_add_count (members, "tiles", tiles);
}

static gboolean
restore (FlSimulation *simulation, GVariant *members)
{
  guint64 tiles = 0;

  g_variant_lookup (members, "tiles", "t", &tiles);
  if (tiles == 0 || tiles > FL_BURN_MAX_GROUPS)
    return FALSE;
  fl_burn_map_lay_out (simulation, tiles);
  return TRUE;
}

static gboolean
reopen (FlFrame *frame, GVariant *members, FlTest *test)
{
  return fl_frame_shows_buffers (frame, frame->simulation->work->buffers);
}

/* A recording keeps only the map, whose cells are tiles. */
static char *
describe_wrong_cells (guint64 count)
{
  g_autofree char *tiles = fl_format_count (count);

  return g_strdup_printf (
      ngettext ("Wrong results in %s tile", "Wrong results in %s tiles", fl_plural (count)), tiles);
}

static const FlWorkloadFuncs funcs = {
  .start = fl_burn_source_new,
  .freeze = freeze,
  .make_small = make_small,
  .add_run_members = add_run_members,
  .record = record,
  .restore = restore,
  .reopen = reopen,
  .describe_wrong_cells = describe_wrong_cells,
};

const FlWorkload fl_burn_workload = {
  .id = "burn",
  .title = N_ ("Burn"),
  .summary = N_ ("Full power, with each error traced to its compute unit"),
  .hint = N_ ("Click a tile to see its errors"),
  .funcs = &funcs,
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .has_own_reference = TRUE,
  .tests_units = TRUE,
  .is_unpaced = TRUE,
  .is_stress_test = TRUE,
  .warning_title = N_ ("Run the Device at Full Power"),
  .warning = N_ ("This makes a card hot and its fans loud, and a faulty one may freeze the "
                 "computer, so save your work first. The burn stops at its temperature limit, "
                 "where the temperature can be read."),
  .instance_size = sizeof (FlBurn),
  .prepare = fl_burn_prepare,
  .tiled = TRUE,
  .paint = fl_burn_map_paint,
  .number_tile = fl_burn_map_number_tile,
};

void
fl_burn_config_init (FlConfig *self, FlBurnLoad load, int limit_celsius)
{
  fl_config_init (self, &fl_burn_workload);
  self->values[FL_BURN_LOAD] = load;
  self->values[FL_BURN_LIMIT] = limit_celsius;
}
