/* How a check-up shares its time on one device between its tests. A plan belongs to one thread. */
#pragma once

#include "fl-workload.h"

/* In the order in which a round runs them: memory comes last, when the burn has heated the card. */
typedef enum {
  FL_CHECKUP_SCENARIO,
  FL_CHECKUP_BURN,
  FL_CHECKUP_MEMORY,
} FlCheckupKind;

FlCheckupKind fl_checkup_kind_of (const FlWorkload *workload);

/* One run of one test. */
typedef struct {
  guint test;  /* An index into the plan's workloads. */
  guint round; /* From 0. */
  double seconds;
} FlCheckupStep;

typedef struct _FlCheckupPlan FlCheckupPlan;

/* @workloads ends with NULL, and must outlive the plan. With 0 @seconds, each runs once, briefly.
 */
FlCheckupPlan *fl_checkup_plan_new (const FlWorkload *const *workloads, double seconds);
void fl_checkup_plan_free (FlCheckupPlan *self);

/* Takes the next step, or returns FALSE if there is none. Unless the plan is brief, the stress
 * tests stretch or shrink so that the plan ends in @seconds_left. */
gboolean fl_checkup_plan_next (FlCheckupPlan *self, double seconds_left, FlCheckupStep *step);

/* Runs that test no more. Once no stress test is left to repeat, the current round is the last. */
void fl_checkup_plan_drop (FlCheckupPlan *self, guint test);

gboolean fl_checkup_plan_repeats (const FlCheckupPlan *self, guint test);

/* Of the steps that have not been taken, as first planned. */
double fl_checkup_plan_get_seconds (const FlCheckupPlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCheckupPlan, fl_checkup_plan_free)
