#include "fl-checkup-plan.h"

/* With starting and building, a brief check-up stays well within a minute. */
#define BRIEF_STEP_SECONDS 2.5

/* The scenarios draw little power, and show what they can within seconds. */
#define SCENARIOS_SHARE 0.25
#define MAX_SCENARIO_SECONDS 10.0

/* Of the rest. Heat builds up over minutes, and a pass over the memory takes seconds. */
#define BURN_WEIGHT 3.0
#define MEMORY_WEIGHT 2.0

/* Each round also lets the card cool and heat up again, which brings out loose joints. */
#define MIN_ROUND_SECONDS 120.0
#define LONG_ROUND_SECONDS 1200.0
#define USUAL_ROUNDS 3.0

struct _FlCheckupPlan {
  const FlWorkload *const *workloads;
  gboolean is_brief;
  GArray *steps; /* FlCheckupStep: those still to come. */
  guint round;   /* Of the step that was taken last. */
};

FlCheckupKind
fl_checkup_kind_of (const FlWorkload *workload)
{
  if (!workload->is_stress_test)
    return FL_CHECKUP_SCENARIO;
  return workload->tests_memory ? FL_CHECKUP_MEMORY : FL_CHECKUP_BURN;
}

static guint
count_rounds (double seconds)
{
  double few = MIN (seconds / MIN_ROUND_SECONDS, USUAL_ROUNDS);
  double rounds = MAX (few, seconds / LONG_ROUND_SECONDS);

  return MAX ((guint) rounds, 1);
}

/* Sets how long one test of each kind runs in a round. */
static void
share_round (const FlWorkload *const *workloads, double round_seconds, double *seconds_by_kind)
{
  guint counts[FL_CHECKUP_MEMORY + 1] = { 0 };
  double scenario_seconds;
  double stress_seconds;
  double weights;

  for (guint i = 0; workloads[i] != NULL; i++)
    counts[fl_checkup_kind_of (workloads[i])]++;
  scenario_seconds = SCENARIOS_SHARE * round_seconds / MAX (counts[FL_CHECKUP_SCENARIO], 1);
  scenario_seconds = MIN (scenario_seconds, MAX_SCENARIO_SECONDS);
  stress_seconds = round_seconds - scenario_seconds * counts[FL_CHECKUP_SCENARIO];
  weights = BURN_WEIGHT * counts[FL_CHECKUP_BURN] + MEMORY_WEIGHT * counts[FL_CHECKUP_MEMORY];

  seconds_by_kind[FL_CHECKUP_SCENARIO] = scenario_seconds;
  seconds_by_kind[FL_CHECKUP_BURN] = stress_seconds * BURN_WEIGHT / MAX (weights, 1);
  seconds_by_kind[FL_CHECKUP_MEMORY] = stress_seconds * MEMORY_WEIGHT / MAX (weights, 1);
}

static void
add_steps (FlCheckupPlan *self, guint round, FlCheckupKind kind, double seconds)
{
  for (guint i = 0; self->workloads[i] != NULL; i++) {
    FlCheckupStep step = { .test = i, .round = round, .seconds = seconds };

    if (fl_checkup_kind_of (self->workloads[i]) == kind)
      g_array_append_val (self->steps, step);
  }
}

FlCheckupPlan *
fl_checkup_plan_new (const FlWorkload *const *workloads, double seconds)
{
  FlCheckupPlan *self = g_new (FlCheckupPlan, 1);
  double seconds_by_kind[] = { BRIEF_STEP_SECONDS, BRIEF_STEP_SECONDS, BRIEF_STEP_SECONDS };
  guint rounds = count_rounds (seconds);

  *self = (FlCheckupPlan){ .workloads = workloads,
                           .is_brief = seconds == 0,
                           .steps = g_array_new (FALSE, FALSE, sizeof (FlCheckupStep)) };
  if (!self->is_brief)
    share_round (workloads, seconds / rounds, seconds_by_kind);
  for (guint round = 0; round < rounds; round++)
    for (FlCheckupKind kind = FL_CHECKUP_SCENARIO; kind <= FL_CHECKUP_MEMORY; kind++)
      add_steps (self, round, kind, seconds_by_kind[kind]);
  return self;
}

void
fl_checkup_plan_free (FlCheckupPlan *self)
{
  g_array_unref (self->steps);
  g_free (self);
}

static const FlCheckupStep *
step_at (const FlCheckupPlan *self, guint index)
{
  return &g_array_index (self->steps, FlCheckupStep, index);
}

static gboolean
is_stress_step (const FlCheckupPlan *self, guint index)
{
  return self->workloads[step_at (self, index)->test]->is_stress_test;
}

static double
sum_stress_seconds (const FlCheckupPlan *self)
{
  double seconds = 0;

  for (guint i = 0; i < self->steps->len; i++)
    if (is_stress_step (self, i))
      seconds += step_at (self, i)->seconds;
  return seconds;
}

double
fl_checkup_plan_get_seconds (const FlCheckupPlan *self)
{
  double seconds = 0;

  for (guint i = 0; i < self->steps->len; i++)
    seconds += step_at (self, i)->seconds;
  return seconds;
}

gboolean
fl_checkup_plan_next (FlCheckupPlan *self, double seconds_left, FlCheckupStep *step)
{
  if (self->steps->len == 0)
    return FALSE;
  *step = *step_at (self, 0);
  if (!self->is_brief && is_stress_step (self, 0)) {
    double stress_seconds = sum_stress_seconds (self);
    double spare_seconds = seconds_left - fl_checkup_plan_get_seconds (self);
    double stretch = 1 + spare_seconds / stress_seconds;

    /* A driver that is slow to compile makes the check-up late, rather than hollow. */
    step->seconds *= MAX (stretch, 0.5);
  }
  self->round = step->round;
  g_array_remove_index (self->steps, 0);
  return TRUE;
}

void
fl_checkup_plan_drop (FlCheckupPlan *self, guint test)
{
  gboolean repeats_stress = FALSE;

  for (guint i = self->steps->len; i-- > 0;) {
    if (step_at (self, i)->test == test)
      g_array_remove_index (self->steps, i);
    else if (step_at (self, i)->round > self->round && is_stress_step (self, i))
      repeats_stress = TRUE;
  }
  for (guint i = self->steps->len; !repeats_stress && i-- > 0;)
    if (step_at (self, i)->round > self->round)
      g_array_remove_index (self->steps, i);
}

gboolean
fl_checkup_plan_repeats (const FlCheckupPlan *self, guint test)
{
  for (guint i = 0; i < self->steps->len; i++)
    if (step_at (self, i)->test == test)
      return TRUE;
  return FALSE;
}
