#include "fl-defect-origins.h"

#include "fl-guess-sizes.h"

#define BOTH_SIZES (FL_ORIGIN_GLOBAL_SIZE | FL_ORIGIN_LOCAL_SIZE)

/* Every launch has the work-items up to here, whatever its sizes. */
#define EARLY_ID 2

/* What the dry run saw on a defect's lines. */
typedef struct {
  gboolean is_reached;
  FlOrigins values;
  FlOrigins conditions;
  const FlDryObject *object; /* The defect's target, or NULL. */
  FlOrigins offsets;         /* Of the accesses to that. */
} Lines;

/* Only the number of a line is compared, so one of an included file may count as well. */
static gboolean
is_on_line (const FlDefect *defect, const FlNode *node)
{
  return node->line == defect->accesses[0].line || node->line == defect->accesses[1].line;
}

gboolean
fl_defect_lies_in (const FlDefect *defect, const FlKernelCode *code)
{
  for (guint i = 0; i < code->nodes->len; i++)
    if (is_on_line (defect, g_ptr_array_index (code->nodes, i)))
      return TRUE;
  return FALSE;
}

gboolean
fl_defect_is_underrun (const FlDefect *defect)
{
  const FlTarget *target = &defect->target;

  for (guint i = 0; i < target->dimensions; i++)
    if (target->index[i] < 0)
      return TRUE;
  /* An unsigned index wraps round. */
  return target->index[0] > G_MAXINT32 && target->index[0] <= G_MAXUINT32;
}

static Lines
read_lines (const FlDefect *defect, const FlDryRun *run)
{
  Lines lines = { 0 };

  for (guint i = 0; i < run->code->nodes->len; i++) {
    const FlNode *node = g_ptr_array_index (run->code->nodes, i);
    const FlDryNode *seen = fl_dry_run_node (run, node);

    if (!seen->is_reached || !is_on_line (defect, node))
      continue;
    lines.is_reached = TRUE;
    lines.values |= seen->values;
    lines.conditions |= seen->conditions;
    if (seen->object != NULL && g_strcmp0 (seen->object->name, defect->target.name) == 0) {
      lines.object = seen->object;
      lines.offsets |= seen->offsets;
    }
  }
  if (lines.object == NULL)
    lines.offsets = lines.values;
  return lines;
}

static FlOrigins
get_origin (const FlOriginSearch *self, const FlScalar *scalar)
{
  return fl_dry_run_find_origin (self->run, scalar->argument, scalar->field);
}

static FlOrigins
list_sizes (const FlOriginSearch *self)
{
  FlOrigins sizes = BOTH_SIZES;

  for (guint i = 0; i < self->scalars->len; i++)
    if (fl_scalar_role_is_size (g_array_index (self->scalars, FlScalar, i).role))
      sizes |= get_origin (self, &g_array_index (self->scalars, FlScalar, i));
  return sizes;
}

static gboolean
is_of_early_item (const FlDefect *defect)
{
  const FlAccess *access = &defect->accesses[0];

  return !access->lacks_item &&
         MAX (access->item[0], MAX (access->item[1], access->item[2])) <= EARLY_ID;
}

static gboolean
shows (const FlDryRun *run, const FlDefect *defect)
{
  const FlDryObject *object = read_lines (defect, run).object;

  if (defect->fault == FL_FAULT_DIVERGENCE)
    return run->has_divergence;
  return object != NULL && object->has_conflict;
}

static gboolean
shows_in (const FlOriginSearch *self, const FlDefect *defect, const FlLaunch *launch)
{
  FlDryRequest request = self->request;
  g_autoptr (FlDryRun) run = NULL;

  request.launch = launch;
  run = fl_dry_run_new (&request);
  return run != NULL && shows (run, defect);
}

static gboolean
shows_with_any_scalar (const FlOriginSearch *self, const FlDefect *defect, const FlScalar *scalar)
{
  g_autoptr (FlLaunch) launch = fl_launch_copy (self->request.launch);
  double value = fl_scalar_get (scalar, launch, 0);
  double others[] = { 2 * value + 1, 4 * value + 4, (double) fl_launch_count_items (launch) };

  for (guint i = 0; i < G_N_ELEMENTS (others); i++) {
    fl_scalar_set_all (scalar, launch, others[i]);
    if (!shows_in (self, defect, launch))
      return FALSE;
  }
  return TRUE;
}

static gboolean
shows_with_any_group (const FlOriginSearch *self, const FlDefect *defect)
{
  static const double factors[] = { 0.5, 2 };
  const FlLaunch *original = self->request.launch;

  for (guint i = 0; i < G_N_ELEMENTS (factors); i++) {
    g_autoptr (FlLaunch) launch = fl_launch_copy (original);

    for (guint axis = 0; axis < launch->dimensions; axis++)
      launch->local_size[axis] =
          (guint64) MAX (factors[i] * (double) original->local_size[axis], 1);
    fl_launch_round_up (launch);
    if (!shows_in (self, defect, launch))
      return FALSE;
  }
  return TRUE;
}

/* A kernel that works with its group and never asks which one that is may be meant for only one. */
static gboolean
shows_with_fewer_items (const FlOriginSearch *self, const FlDefect *defect)
{
  const FlLaunchHints *hints = &self->signature->hints;
  g_autoptr (FlLaunch) launch = fl_launch_copy (self->request.launch);

  if (!hints->ignores_groups && !hints->asks_group_id && fl_launch_count_local_sizes (launch) > 0) {
    memcpy (launch->global_size, launch->local_size, sizeof launch->global_size);
  } else {
    launch->global_size[0] = MAX (launch->global_size[0] / 2, 1);
    fl_launch_round_up (launch);
  }
  return hints->asked_dimensions != 0 && shows_in (self, defect, launch);
}

/* Sizes and scalars steer nearly every index. So each is tried with other values, and is dropped
 * from @origins if the race or the missed barrier still shows. */
static FlOrigins
clear_by_trial (const FlOriginSearch *self, const FlDefect *defect, FlOrigins origins)
{
  origins &= self->guessed;
  if (!shows (self->run, defect))
    return origins;
  for (guint i = 0; i < self->scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (self->scalars, FlScalar, i);

    if ((origins & get_origin (self, scalar)) && shows_with_any_scalar (self, defect, scalar))
      origins &= ~get_origin (self, scalar);
  }
  if ((origins & FL_ORIGIN_LOCAL_SIZE) && shows_with_any_group (self, defect))
    origins &= ~FL_ORIGIN_LOCAL_SIZE;
  if ((origins & FL_ORIGIN_GLOBAL_SIZE) && shows_with_fewer_items (self, defect))
    origins &= ~FL_ORIGIN_GLOBAL_SIZE;
  return origins;
}

/* A scalar that only lets work-items reach the race is no excuse for it. The data may be: only one
 * work-item finds the key in a table without duplicates. */
static FlOrigins
trace_race (const FlOriginSearch *self, const FlDefect *defect, const Lines *lines)
{
  FlOrigins origins = lines->offsets | (lines->conditions & self->run->contents);

  if (defect->fault == FL_FAULT_RACE_OF_GROUPS || self->signature->hints.asked_dimensions == 0)
    origins |= FL_ORIGIN_GLOBAL_SIZE;
  /* Local memory is the same for any number of groups. */
  if (defect->space == FL_SPACE_LOCAL)
    origins &= ~FL_ORIGIN_GLOBAL_SIZE;
  return clear_by_trial (self, defect, origins);
}

static FlOrigins
trace_unwritten (const Lines *lines)
{
  const FlDryObject *object = lines->object;
  FlOrigins origins = lines->offsets;

  return object != NULL ? origins | object->store_offsets | object->store_conditions : origins;
}

/* A kernel that does not test its ids leaves their range to the host, which may begin it at an
 * offset. That moves only the global id. */
static gboolean
may_need_offset (const FlOriginSearch *self, const Lines *lines)
{
  const FlLaunch *launch = self->request.launch;
  FlOrigins id = lines->offsets & (FL_ORIGIN_ITEM | FL_ORIGIN_GROUP | FL_ORIGIN_GLOBAL_SIZE);

  for (guint axis = 0; axis < launch->dimensions; axis++)
    if (launch->global_offset[axis] != 0)
      return FALSE;
  return id == (FL_ORIGIN_ITEM | FL_ORIGIN_GLOBAL_SIZE) && !(lines->conditions & FL_ORIGIN_ITEM);
}

/* No size keeps the first work-items from reading before the start. */
static FlOrigins
trace_early_underrun (const FlOriginSearch *self, const Lines *lines)
{
  FlOrigins origins = (lines->offsets | lines->conditions) & ~list_sizes (self);

  return may_need_offset (self, lines) ? origins | FL_ORIGIN_GLOBAL_SIZE : origins;
}

static FlOrigins
trace (const FlOriginSearch *self, const FlDefect *defect, const Lines *lines)
{
  const FlDryObject *object = lines->object;
  gboolean is_early = is_of_early_item (defect);
  FlOrigins values = is_early ? lines->values & ~BOTH_SIZES : lines->values;

  switch (defect->fault) {
  case FL_FAULT_RACE:
  case FL_FAULT_RACE_OF_GROUPS:
    return defect->is_unawaited_copy ? 0 : trace_race (self, defect, lines);
  case FL_FAULT_DIVERGENCE:
    return clear_by_trial (self, defect, self->run->barrier_conditions);
  case FL_FAULT_UNWRITTEN:
    return defect->lacks_result ? values : trace_unwritten (lines);
  case FL_FAULT_OUTSIDE:
    if (is_early && fl_defect_is_underrun (defect))
      return trace_early_underrun (self, lines);
    /* The line may hold other accesses to the array, which stay inside it. */
    if (object != NULL && object->argument < 0 &&
        fl_dry_object_get_end (object) > object->size_bytes)
      return object->end_origins;
    return lines->offsets | lines->conditions;
  case FL_FAULT_MISALIGNED:
    return lines->offsets & ~BOTH_SIZES;
  default:
    return values;
  }
}

FlOrigins
fl_defect_find_origins (const FlDefect *defect, const FlOriginSearch *search)
{
  Lines lines = read_lines (defect, search->run);

  if (!lines.is_reached)
    return search->guessed;
  return trace (search, defect, &lines) & search->guessed;
}
