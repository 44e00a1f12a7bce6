/* The burn as it is set up for one device, and its launches. Any thread may call these. */
#pragma once

#include "fl-burn-problem.h"
#include "fl-simulation.h"

/* Stands for a compute unit that the driver does not tell, as in the kernel. */
#define FL_NO_UNIT G_MAXUINT32

#define FL_BURN_MAX_GROUPS 8192

/* A launch has a power of two of sweeps. One sweep would read nothing back. */
#define FL_BURN_MIN_SWEEPS 2
#define FL_BURN_MAX_SWEEPS 256

/* The workload's parameters. */
enum {
  FL_BURN_LOAD,
  FL_BURN_WORK,
  FL_BURN_LIMIT,
  FL_BURN_IS_SMALL, /* For a simulator. Users cannot set it. */
};

/* The worker's numbers for buffers. */
enum {
  FL_BURN_RESULTS,
  FL_BURN_STREAM,
};

typedef struct {
  FlSimulation simulation;
  guint group_size;
  guint n_groups;
  guint slots;
  guint works; /* Bit 1 << FlBurnWork for each that takes its turn. */
} FlBurn;

/* What one work-group leaves. The units are numbered from 1 here, since 0 is a cleared result. */
typedef struct {
  guint32 stamped_digest;
  guint32 tally;
  guint32 unit_before;
  guint32 unit_after;
} FlBurnResult;

typedef struct {
  FlBurnWork work;
  guint sweeps;
  guint first_problem;
  guint n_problems;
  guint n_groups;
  guint shift;
  guint32 stamp;

  /* A planted fault strikes the units that leave this remainder; with a period of 0, none. */
  guint32 planted_period;
  guint32 planted_remainder;
} FlBurnLaunch;

/* The prepare() of the workload. */
gboolean fl_burn_prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error);

static inline gboolean
fl_burn_has_work (const FlBurn *self, FlBurnWork work)
{
  return (self->works & 1u << work) != 0;
}

/* Of the stream buffer, for each work-group. */
gsize fl_burn_get_group_bytes (const FlBurn *self);

FlBurnProblem fl_burn_get_problem (const FlBurn *self, const FlBurnLaunch *plan, guint index);

/* @results and @stream are numbers of buffers. The results must have been cleared. */
void fl_burn_plan_launch (const FlBurn *self, const FlBurnLaunch *plan, guint results, guint stream,
                          FlLaunch *launch);

static inline guint
fl_burn_launch_get_problem (const FlBurnLaunch *self, guint group)
{
  return self->first_problem + group % self->n_problems;
}

/* Where a work-group has its result and its part of the stream. */
static inline guint
fl_burn_launch_get_place (const FlBurnLaunch *self, guint group)
{
  return (group + self->shift) % self->n_groups;
}

/* FL_NO_UNIT also if the work-group was moved to another unit while it ran. */
static inline guint32
fl_burn_result_get_unit (const FlBurnResult *self)
{
  return self->unit_before == self->unit_after ? self->unit_before - 1 : FL_NO_UNIT;
}
