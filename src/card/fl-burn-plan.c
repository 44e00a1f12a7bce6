#include "fl-burn-plan.h"

#include "fl-hash.h"

/* What a launch should take at most, since a desktop's GPU also draws the screen. */
#define LAUNCH_SECONDS 0.04
#define TOO_LONG_SECONDS 0.1

/* The first includes compiling, and a short launch is mostly overhead. */
#define TIMINGS_NEEDED 3

/* Of the tiles, one in this many suffers these planted faults. */
#define NOISE_PERIOD 5
#define STUCK_BIT_PERIOD 8

static guint
choose_sweeps (const FlBurnPlanner *self, FlBurnWork work, double seconds)
{
  guint sweeps = FL_BURN_MIN_SWEEPS;

  if (self->timings[work] == 0)
    return sweeps;
  while (sweeps < FL_BURN_MAX_SWEEPS && 2 * sweeps * self->seconds_per_sweep[work] <= seconds)
    sweeps *= 2;
  return sweeps;
}

static FlBurnWork
take_turn (FlBurnPlanner *self, const FlBurn *burn)
{
  FlBurnWork work = self->next_work;

  while (!fl_burn_has_work (burn, work))
    work = (work + 1) % FL_BURN_N_WORKS;
  self->next_work = (work + 1) % FL_BURN_N_WORKS;
  return work;
}

/* Only every other launch is a repeat, so that each kind of work still has its turn. */
static FlBurnError *
take_repeat (FlBurnPlanner *self, FlBurnReport *report)
{
  if (self->records_repeated >= report->n_records || self->launches % 2 != 0)
    return NULL;
  return &report->records[self->records_repeated++];
}

FlBurnLaunch
fl_burn_planner_next (FlBurnPlanner *self, const FlBurn *burn, FlBurnReport *report, double seconds,
                      FlBurnError **repeats)
{
  guint32 dice = fl_hash (++self->launches);
  FlBurnLaunch launch = { .n_problems = FL_BURN_PROBLEMS,
                          .n_groups = burn->n_groups,
                          .shift = dice % burn->n_groups,
                          .stamp = dice };

  *repeats = take_repeat (self, report);
  if (*repeats == NULL) {
    launch.work = take_turn (self, burn);
    launch.sweeps = choose_sweeps (self, launch.work, MIN (seconds, LAUNCH_SECONDS));
    return launch;
  }
  launch.work = (*repeats)->launch.work;
  launch.sweeps = (*repeats)->launch.sweeps;
  launch.first_problem = fl_burn_launch_get_problem (&(*repeats)->launch, (*repeats)->group);
  launch.n_problems = 1;
  return launch;
}

void
fl_burn_launch_plant (FlBurnLaunch *launch, FlPlant plant, guint32 seed, const FlBurnReport *report)
{
  static const guint32 periods[] = {
    [FL_PLANT_STRIPE] = FL_STRIPE_PERIOD,
    [FL_PLANT_NOISE] = NOISE_PERIOD,
    [FL_PLANT_BITFLIP] = G_MAXUINT32,
    [FL_PLANT_STUCK_BIT] = STUCK_BIT_PERIOD,
    [FL_PLANT_RACE] = 0,
  };
  guint32 dice = fl_hash (plant == FL_PLANT_NOISE ? launch->stamp : seed + 1);
  const FlBurnTile *tile = fl_burn_report_tile (report, dice % report->tiles->len);

  launch->planted_period = periods[plant];
  if (launch->planted_period != 0)
    launch->planted_remainder = tile->number % launch->planted_period;
}

gboolean
fl_burn_planner_knows_speeds (const FlBurnPlanner *self, const FlBurn *burn)
{
  for (FlBurnWork work = 0; work < FL_BURN_N_WORKS; work++)
    if (fl_burn_has_work (burn, work) && self->timings[work] < TIMINGS_NEEDED)
      return FALSE;
  return TRUE;
}

/* A busy host makes a launch seem longer, and never shorter, so the least time is the truest. */
void
fl_burn_planner_add_timing (FlBurnPlanner *self, const FlBurnLaunch *launch, double seconds)
{
  double *least = &self->seconds_per_sweep[launch->work];
  double per_sweep = seconds / launch->sweeps;

  if (self->timings[launch->work] == 0 || per_sweep < *least)
    *least = per_sweep;
  if (self->timings[launch->work] < TIMINGS_NEEDED)
    self->timings[launch->work]++;
}

void
fl_burn_planner_note_wait (FlBurnPlanner *self, const FlBurnLaunch *launch, double seconds)
{
  if (seconds <= TOO_LONG_SECONDS || launch->sweeps == FL_BURN_MIN_SWEEPS)
    return;
  g_debug ("A launch of the burn took %.0f ms, so its speed is measured again", 1000 * seconds);
  self->timings[launch->work] = 0;
}
