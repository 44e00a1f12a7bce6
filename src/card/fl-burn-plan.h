/* Chooses the burn's launches: whose turn it is, how long it may be, and what is repeated. A
 * planner belongs to the thread of its run. All zeros is one that has planned nothing. */
#pragma once

#include "fl-burn-report.h"

typedef struct {
  guint32 launches;
  FlBurnWork next_work;
  guint records_repeated;

  /* Of each kind of work. */
  guint timings[FL_BURN_N_WORKS];
  double seconds_per_sweep[FL_BURN_N_WORKS];
} FlBurnPlanner;

/* The next launch, of at most about @seconds. Sets @repeats to the record of @report whose problem
 * it repeats, or to NULL. */
FlBurnLaunch fl_burn_planner_next (FlBurnPlanner *self, const FlBurn *burn, FlBurnReport *report,
                                   double seconds, FlBurnError **repeats);

/* Makes @launch suffer the planted fault, on the same tiles each time unless it is noise. */
void fl_burn_launch_plant (FlBurnLaunch *launch, FlPlant plant, guint32 seed,
                           const FlBurnReport *report);

/* Until then, launches must run one at a time, so that each can be timed. */
gboolean fl_burn_planner_knows_speeds (const FlBurnPlanner *self, const FlBurn *burn);

/* For a launch that had the device to itself, and did its work. */
void fl_burn_planner_add_timing (FlBurnPlanner *self, const FlBurnLaunch *launch, double seconds);

/* For any launch, with the time that it was waited for. A card that overheats may slow down
 * severalfold, and its launches are then timed afresh. */
void fl_burn_planner_note_wait (FlBurnPlanner *self, const FlBurnLaunch *launch, double seconds);
