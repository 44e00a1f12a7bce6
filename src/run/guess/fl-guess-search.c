#include "fl-guess-search.h"

#include "fl-guess-sizes.h"

#define MOST_ROUNDS 8
#define MOST_STEPS 6000000

/* Smaller groups and sizes than this have too few neighbours to show a race. */
#define LEAST_SIZE 8

/* One round of changes to a plan. */
typedef struct {
  FlFitting *fitting;
  const FlPlan *plan;
  FlPlan *best; /* NULL until one is better than @plan. */
} Round;

static gboolean
has_time (const FlFitting *fitting)
{
  return fitting->steps < MOST_STEPS && !g_cancellable_is_cancelled (fitting->cancellable);
}

static gboolean
is_cured (const Round *self)
{
  return self->best != NULL && self->best->penalty == 0;
}

static gboolean
is_better (const FlPlan *one, const FlPlan *other)
{
  if (one->penalty != other->penalty)
    return one->penalty < other->penalty;
  if (one->run->n_sites != other->run->n_sites)
    return one->run->n_sites > other->run->n_sites;
  if (one->run->busy_share != other->run->busy_share)
    return one->run->busy_share > other->run->busy_share;
  return one->bytes < other->bytes;
}

/* Takes over @changed. Unless it @may_only_reach more, it must lessen the penalty. */
static void
consider (Round *self, FlPlan *changed, gboolean may_only_reach)
{
  g_autoptr (FlPlan) plan = changed;
  guint sites_before = self->plan->run->n_sites;
  gboolean reaches_more;

  if (!has_time (self->fitting))
    return;
  fl_plan_try (plan, self->fitting, FL_TRIAL_STEPS);
  reaches_more = may_only_reach && plan->run->n_sites > sites_before;
  if (plan->run->n_sites < sites_before || plan->penalty > self->plan->penalty ||
      (plan->penalty == self->plan->penalty && !reaches_more))
    return;
  if (self->best != NULL && !is_better (plan, self->best))
    return;
  g_clear_pointer (&self->best, fl_plan_free);
  self->best = g_steal_pointer (&plan);
}

static gboolean
misses_accesses (const FlPlan *plan)
{
  GPtrArray *nodes = plan->run->code->nodes;

  for (guint i = 0; i < nodes->len; i++) {
    const FlNode *node = g_ptr_array_index (nodes, i);
    gboolean is_statement = node->kind == FL_NODE_ASSIGNMENT || node->kind == FL_NODE_CALL;

    if (is_statement && !fl_dry_run_node (plan->run, node)->is_reached)
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_repeat (const double *values, guint index)
{
  for (guint i = 0; i < index; i++)
    if (values[i] == values[index])
      return TRUE;
  return FALSE;
}

/* The first of @values is the present one. */
static void
try_values (Round *self, const FlScalar *scalar, const double *values, guint count, double least)
{
  for (guint i = 1; i < count; i++) {
    FlPlan *plan;

    if (values[i] < least || is_repeat (values, i))
      continue;
    plan = fl_plan_copy (self->plan);
    fl_scalar_set_all (scalar, plan->launch, values[i]);
    consider (self, plan, !fl_scalar_role_is_size (scalar->role));
  }
}

/* A smaller filter would only hide a stray read, and a picture's sides are no longer in doubt. */
static gboolean
may_search (const FlFitting *fitting, const FlScalar *scalar)
{
  if (scalar->role >= FL_SCALAR_WIDTH)
    return scalar->role != FL_SCALAR_SIDES && !fitting->extent.is_given;
  return scalar->role != FL_SCALAR_RADIUS && scalar->role != FL_SCALAR_WINDOW;
}

/* A smaller size turns work-items away before they can race or read what nothing wrote. Only in a
 * kernel for one group may it simply not have matched that group. */
static double
find_least_value (const Round *self, const FlScalar *scalar)
{
  if (!fl_scalar_role_is_size (scalar->role))
    return 2;
  if (self->plan->is_too_large)
    return LEAST_SIZE;
  if (self->fitting->signature->hints.asks_only_local_id)
    return (double) fl_launch_count_group (self->plan->launch);
  return fl_scalar_get (scalar, self->plan->launch, 0);
}

/* A shift of 0 would cure a stray read by removing it, so 0 may only open a branch. */
static void
change_scalar (Round *self, const FlScalar *scalar, gboolean is_suspect)
{
  const FlLaunch *launch = self->plan->launch;
  const FlExtent *extent = &self->fitting->extent;
  double now = fl_scalar_get (scalar, launch, 0);
  double group = (double) MAX (launch->local_size[0], 1);
  double global = (double) launch->global_size[0];
  double width = (double) extent->sides[0];
  double sizes[] = { now,
                     width,
                     (double) extent->sides[1],
                     (double) fl_extent_count (extent),
                     group,
                     2 * group,
                     global,
                     2 * global,
                     floor (global / group),
                     floor (now / 2),
                     floor (now / 4),
                     floor (now / 16),
                     4 * now,
                     16,
                     256 };
  double modes[] = { now, 0, 1, 2, 3, 4, 8, width };

  if (is_suspect && may_search (self->fitting, scalar))
    try_values (self, scalar, sizes, G_N_ELEMENTS (sizes), find_least_value (self, scalar));
  if (scalar->role <= FL_SCALAR_START && misses_accesses (self->plan))
    try_values (self, scalar, modes, G_N_ELEMENTS (modes),
                self->plan->run->has_effect && is_suspect);
}

/* 0 unless the scalar is a guess. */
static FlOrigins
find_guessed_origin (const Round *self, const FlScalar *scalar)
{
  if (!fl_scalar_is_guessed (scalar, self->fitting->signature, self->fitting->draft))
    return 0;
  return fl_dry_run_find_origin (self->plan->run, scalar->argument, scalar->field);
}

/* Pitches may count bytes or channels, and then they all do. */
static void
widen_pitches (Round *self)
{
  static const guint factors[] = { 2, 3, 4, 8, 16 };
  const FlFitting *fitting = self->fitting;

  for (guint i = 0; i < G_N_ELEMENTS (factors) && self->best == NULL; i++) {
    g_autoptr (FlPlan) plan = fl_plan_copy (self->plan);
    FlOrigins changed = 0;

    for (guint j = 0; j < fitting->scalars->len; j++) {
      const FlScalar *scalar = &g_array_index (fitting->scalars, FlScalar, j);

      if (scalar->role != FL_SCALAR_PITCH || find_guessed_origin (self, scalar) == 0)
        continue;
      fl_scalar_set_all (scalar, plan->launch, (double) (factors[i] * fitting->extent.sides[0]));
      changed |= find_guessed_origin (self, scalar);
    }
    if (changed & self->plan->suspects)
      consider (self, g_steal_pointer (&plan), FALSE);
  }
}

static void
change_scalars (Round *self)
{
  const FlDryRun *run = self->plan->run;

  for (guint i = 0; i < self->fitting->scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (self->fitting->scalars, FlScalar, i);
    FlOrigins origin = find_guessed_origin (self, scalar);

    if (scalar->role != FL_SCALAR_PITCH &&
        (origin & (self->plan->suspects | run->conditions | run->loop_bounds)))
      change_scalar (self, scalar, (origin & self->plan->suspects) != 0);
  }
}

static void
try_group (Round *self, guint64 width, guint64 height)
{
  const FlFitting *fitting = self->fitting;
  g_autoptr (FlPlan) plan = fl_plan_copy (self->plan);
  guint64 before = fl_launch_count_group (self->plan->launch);
  FlLaunch *launch = plan->launch;

  launch->local_size[0] = width;
  launch->local_size[1] = height;
  if (memcmp (launch->local_size, self->plan->launch->local_size, sizeof launch->local_size) == 0 ||
      fl_launch_count_group (launch) > fitting->signature->max_group ||
      (!self->plan->needs_other_group && fl_launch_count_group (launch) < before))
    return;
  if (fitting->guesses_global) {
    fl_guess_items (fitting->signature, &fitting->extent, launch);
    fl_launch_round_up (launch);
  }
  fl_plan_follow_roles (plan, fitting, TRUE);
  if (fl_launch_has_whole_groups (launch))
    consider (self, g_steal_pointer (&plan), FALSE);
}

static void
change_group (Round *self)
{
  static const guint areas[][2] = {
    { 16, 16 }, { 8, 8 }, { 32, 8 }, { 16, 8 }, { 32, 32 }, { 4, 4 }
  };
  guint dimensions = self->plan->launch->dimensions;

  if (!self->fitting->guesses_local || self->fitting->signature->hints.asks_no_id ||
      !(self->plan->needs_larger_group || self->plan->needs_other_group))
    return;
  /* The largest that works is the likeliest, though a smaller one touches less. */
  for (guint side = 512; dimensions == 1 && side >= LEAST_SIZE && !is_cured (self); side /= 2)
    try_group (self, side, 0);
  for (guint i = 0; dimensions == 2 && i < G_N_ELEMENTS (areas) && !is_cured (self); i++)
    try_group (self, areas[i][0], areas[i][1]);
}

/* With one group alone, a race between groups would go unseen. */
static void
try_items (Round *self, guint axis, guint64 items, guint least_groups)
{
  g_autoptr (FlPlan) plan = fl_plan_copy (self->plan);
  FlLaunch *launch = plan->launch;

  launch->global_size[axis] = items;
  if (items == self->plan->launch->global_size[axis] || items < LEAST_SIZE ||
      fl_launch_count_items (launch) < least_groups * fl_launch_count_group (launch))
    return;
  if (self->fitting->guesses_local && self->fitting->signature->hints.ignores_groups)
    fl_guess_dividing_group (self->fitting->signature, launch);
  fl_launch_round_up (launch);
  fl_plan_follow_roles (plan, self->fitting, TRUE);
  consider (self, g_steal_pointer (&plan), FALSE);
}

static void
change_items (Round *self)
{
  const FlLaunch *launch = self->plan->launch;
  const FlExtent *extent = &self->fitting->extent;
  const FlLaunchHints *hints = &self->fitting->signature->hints;
  guint least_groups = hints->ignores_groups ? 0 : 2;

  if (!self->fitting->guesses_global || hints->asks_no_id || hints->asks_only_local_id ||
      !(self->plan->suspects & FL_ORIGIN_GLOBAL_SIZE))
    return;
  if (launch->dimensions == 1 && self->fitting->takes_side) {
    try_items (self, 0, extent->sides[1] * MAX (launch->local_size[0], 1), 0);
    try_items (self, 0, extent->sides[1], 0);
    try_items (self, 0, extent->sides[0], 0);
  }
  for (guint divisor = 2; divisor <= 64 && self->best == NULL; divisor *= 2)
    for (guint axis = 0; axis < launch->dimensions; axis++)
      try_items (self, axis, launch->global_size[axis] / divisor, least_groups);
}

static void
change_contents (Round *self, guint argument)
{
  static const FlRange whole[] = { { 1, 63 }, { 0, 255 }, { 0, 31 }, { 0, 15 },
                                   { 0, 7 },  { 0, 3 },   { 0, 1 } };
  static const FlRange floats[] = { { -1, 1 }, { 0, 255 } };
  gboolean is_float =
      fl_element_is_float (fl_fitting_get_buffer (self->fitting, argument)->element);
  guint count = is_float ? G_N_ELEMENTS (floats) : G_N_ELEMENTS (whole);

  /* Floats can open a branch, but hardly mend an index. */
  if (is_float && self->plan->run->has_effect)
    return;
  for (guint i = 0; i < count && !is_cured (self); i++) {
    FlPlan *plan = fl_plan_copy (self->plan);

    plan->contents[argument] = (FlDryContents){ .range = is_float ? floats[i] : whole[i] };
    consider (self, plan, FALSE);
  }
}

static void
change_all_contents (Round *self)
{
  const FlPlan *plan = self->plan;

  for (guint i = 0; i < plan->launch->arguments->len; i++)
    if ((plan->suspects & fl_dry_run_find_origin (plan->run, i, NULL)) &&
        fl_fitting_may_refill (self->fitting, i))
      change_contents (self, i);
}

/* The kinds of change are in the order of what is likeliest to be the wrong guess. */
static FlPlan *
find_better (const FlPlan *plan, FlFitting *fitting)
{
  static void (*const changes[]) (Round *) = { widen_pitches, change_group, change_all_contents,
                                               change_items, change_scalars };
  FlPlan *best = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (changes) && (best == NULL || best->penalty > 0); i++) {
    Round round = { .fitting = fitting, .plan = plan };

    changes[i](&round);
    if (round.best != NULL && (best == NULL || round.best->penalty < best->penalty)) {
      g_clear_pointer (&best, fl_plan_free);
      best = g_steal_pointer (&round.best);
    }
    g_clear_pointer (&round.best, fl_plan_free);
  }
  return best;
}

FlPlan *
fl_plan_improve (FlPlan *plan, FlFitting *fitting)
{
  for (guint round = 0; round < MOST_ROUNDS; round++) {
    FlPlan *better = find_better (plan, fitting);

    if (better == NULL)
      break;
    g_debug ("A change of the guesses takes the penalty from %u to %u, and reaches %u accesses",
             plan->penalty, better->penalty, better->run->n_sites);
    fl_plan_free (plan);
    plan = better;
  }
  return plan;
}
