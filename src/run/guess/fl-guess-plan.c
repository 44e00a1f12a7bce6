#include "fl-guess-plan.h"

#include "fl-recipe.h"
#include "fl-resize.h"

/* In steps of a dry run. The checker does this many in a few tenths of a second. */
#define MOST_WORK 12e6
#define LEAST_ITEM_STEPS 20000
#define MOST_ITEM_STEPS 400000

/* A buffer is absurd if it is this many times as long as the data, and either this large, or longer
 * than the kernel's own width and height say. */
#define EXCESS_FACTOR 32
#define EXCESS_BYTES (16 << 20)

#define LEAST_BUSY_SHARE 0.25

/* A race weighs least, so that none is cured by leaving work-items idle or a tile unfilled. */
enum {
  PENALTY_CONFLICT = 2,
  PENALTY_IDLE = 3,
  PENALTY_FAULT = 4,
  PENALTY_UNFILLED = 5,
  PENALTY_NO_EFFECT = 12,
};

static const FlArgument *
get_argument (const FlFitting *self, guint index)
{
  return fl_launch_argument (fl_case_launch (self->draft->work, self->index), index);
}

FlBuffer *
fl_fitting_get_buffer (const FlFitting *self, guint argument)
{
  const FlArgument *given = get_argument (self, argument);

  return fl_argument_is_buffer (given) ? fl_case_buffer (self->draft->work, given->buffer) : NULL;
}

static gboolean
is_shared (const FlFitting *self, guint argument)
{
  return fl_launches_use_buffer (self->draft->work->launches, self->index,
                                 get_argument (self, argument)->buffer);
}

gboolean
fl_fitting_may_resize (const FlFitting *self, guint argument)
{
  const FlBuffer *buffer = fl_fitting_get_buffer (self, argument);

  if (get_argument (self, argument)->kind == FL_ARGUMENT_LOCAL)
    return fl_draft_is_guessed (self->draft, fl_signature_slot (self->signature, argument)->name,
                                NULL);
  return buffer != NULL && fl_draft_is_guessed (self->draft, buffer->name, "shape") &&
         !fl_draft_has_fixed_contents (self->draft, buffer) && !is_shared (self, argument);
}

gboolean
fl_fitting_may_refill (const FlFitting *self, guint argument)
{
  const FlSlot *slot = fl_signature_slot (self->signature, argument);
  const FlBuffer *buffer = fl_fitting_get_buffer (self, argument);

  return slot->kind == FL_SLOT_BUFFER && !slot->is_struct && !slot->hints.is_counter &&
         buffer != NULL && fl_draft_is_guessed (self->draft, buffer->name, "contents") &&
         !is_shared (self, argument);
}

static FlDryContents
read_contents (const FlDraft *draft, const FlBuffer *buffer)
{
  const char *recipe = fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS)->text;
  double numbers[3];
  const char *details;
  FlRecipeKind kind;
  guint count = 0;

  if (recipe == NULL)
    return (FlDryContents){ .range = FL_RANGE_ANY };
  kind = fl_recipe_split (recipe, &details);
  for (char *end; count < G_N_ELEMENTS (numbers); details = end, count++) {
    numbers[count] = g_ascii_strtod (details, &end);
    if (end == details || !isfinite (numbers[count]))
      break;
  }
  if (kind == FL_RECIPE_RANDOM && count == 3)
    return (FlDryContents){ .range = { numbers[1], numbers[2] } };
  if (kind == FL_RECIPE_CONSTANT && count == 1)
    return (FlDryContents){ .range = fl_range_exactly (numbers[0]) };
  if (kind == FL_RECIPE_RAMP && count == 2)
    return (FlDryContents){ .range = fl_range_exactly (numbers[0]), .step = numbers[1] };
  return (FlDryContents){ .range = FL_RANGE_ANY };
}

FlPlan *
fl_plan_new (const FlFitting *fitting)
{
  FlPlan *self = g_new0 (FlPlan, 1);

  self->launch = fl_launch_copy (fl_case_launch (fitting->draft->work, fitting->index));
  self->contents = g_new0 (FlDryContents, self->launch->arguments->len);
  for (guint i = 0; i < self->launch->arguments->len; i++)
    if (fl_fitting_get_buffer (fitting, i) != NULL)
      self->contents[i] = read_contents (fitting->draft, fl_fitting_get_buffer (fitting, i));
  return self;
}

FlPlan *
fl_plan_copy (const FlPlan *self)
{
  FlPlan *copy = g_new0 (FlPlan, 1);

  copy->launch = fl_launch_copy (self->launch);
  copy->contents =
      g_memdup2 (self->contents, self->launch->arguments->len * sizeof *self->contents);
  return copy;
}

void
fl_plan_free (FlPlan *self)
{
  g_clear_pointer (&self->run, fl_dry_run_free);
  fl_launch_free (self->launch);
  g_free (self->contents);
  g_free (self);
}

void
fl_plan_follow_roles (FlPlan *self, const FlFitting *fitting, gboolean only_of_group)
{
  for (guint i = 0; i < fitting->scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (fitting->scalars, FlScalar, i);
    gboolean is_of_group = scalar->role == FL_SCALAR_GROUP_SIDE || scalar->role == FL_SCALAR_GROUPS;

    if ((is_of_group || !only_of_group) &&
        fl_scalar_is_guessed (scalar, fitting->signature, fitting->draft))
      fl_scalar_follow_role (scalar, self->launch, &fitting->extent);
  }
}

gboolean
fl_plan_is_too_long (const FlPlan *self)
{
  double item_steps = (double) self->run->steps / MAX (self->run->n_items, 1);

  return self->run->is_too_long ||
         item_steps * (double) fl_launch_count_items (self->launch) > MOST_WORK;
}

static void
penalise (FlPlan *self, guint penalty, FlOrigins suspects)
{
  self->penalty += penalty;
  self->suspects |= suspects;
}

/* An access just past the end is most likely the kernel's own mistake, and must stay in view. */
static gboolean
overruns (const FlPlan *self, const FlDryObject *object, double size_bytes)
{
  gboolean follows_data = (object->end_origins & self->run->contents) != 0;

  return fl_dry_object_get_end (object) > (follows_data ? size_bytes : 1.25 * size_bytes);
}

static gboolean
is_misfit (const FlPlan *self, const FlFitting *fitting, const FlDryObject *object)
{
  double end = fl_dry_object_get_end (object);
  const FlBuffer *buffer;
  double data_bytes;

  if (object->argument < 0)
    return overruns (self, object, object->size_bytes);
  buffer = fl_fitting_get_buffer (fitting, object->argument);
  if (buffer == NULL && object->space != FL_SPACE_LOCAL)
    return FALSE;
  if (buffer == NULL && fl_fitting_may_resize (fitting, object->argument))
    return end > FL_MOST_GUESSED_LOCAL_BYTES;
  if (buffer == NULL)
    return overruns (self, object, get_argument (fitting, object->argument)->size_bytes);
  if (fl_buffer_is_image (buffer))
    return !fl_fitting_may_resize (fitting, object->argument) &&
           (object->pixels_end[0] > 1.25 * buffer->width ||
            object->pixels_end[1] > 1.25 * buffer->height);
  if (!fl_fitting_may_resize (fitting, object->argument))
    return overruns (self, object, (double) fl_buffer_size (buffer));
  data_bytes = (double) fl_extent_count (&fitting->extent) * (double) fl_buffer_cell_size (buffer);
  return end > EXCESS_FACTOR * data_bytes && (fitting->takes_side || end > EXCESS_BYTES);
}

static void
judge_object (FlPlan *self, const FlFitting *fitting, const FlDryObject *object)
{
  FlOrigins suspects = object->offsets | object->conditions;
  guint n_faults = object->is_underrun + is_misfit (self, fitting, object);

  if (n_faults > 0 || object->has_conflict) {
    penalise (self, n_faults * PENALTY_FAULT + object->has_conflict * PENALTY_CONFLICT, suspects);
    self->is_too_large |= n_faults > 0;
    self->needs_other_group |= (object->offsets & FL_ORIGIN_LOCAL_SIZE) != 0;
  }
  if (object->space == FL_SPACE_LOCAL && object->read_end > object->write_end &&
      !object->is_unbounded) {
    penalise (self, PENALTY_UNFILLED, suspects);
    self->needs_larger_group = TRUE;
  }
  self->bytes += fl_dry_object_get_end (object);
}

void
fl_plan_try (FlPlan *self, FlFitting *fitting, guint64 steps)
{
  double fair_steps = 2 * MOST_WORK / (double) fl_launch_count_items (self->launch);
  FlDryRequest request = {
    .code = fitting->code,
    .work = fitting->draft->work,
    .launch = self->launch,
    .contents = self->contents,
    .steps = steps,
    .item_steps = fitting->is_sized_by_user
                      ? MOST_ITEM_STEPS
                      : (guint64) CLAMP (fair_steps, LEAST_ITEM_STEPS, MOST_ITEM_STEPS),
  };
  const FlDryRun *run;

  g_clear_pointer (&self->run, fl_dry_run_free);
  *self = (FlPlan){ .launch = self->launch,
                    .contents = self->contents,
                    .run = fl_dry_run_new (&request) };
  run = self->run;
  fitting->steps += run->steps;

  for (guint i = 0; i < run->objects->len; i++)
    judge_object (self, fitting, fl_dry_run_object (run, i));
  if (run->has_divergence)
    penalise (self, PENALTY_CONFLICT, run->barrier_conditions);
  if (run->zero_divisors != 0)
    penalise (self, PENALTY_FAULT, run->zero_divisors);
  if (!fitting->is_sized_by_user && fl_plan_is_too_long (self)) {
    penalise (self, PENALTY_FAULT, run->loop_bounds);
    self->is_too_large = TRUE;
  }
  if (!run->has_effect && !run->is_too_long)
    penalise (self, PENALTY_NO_EFFECT, run->conditions | run->loop_bounds);
  if (run->busy_share < LEAST_BUSY_SHARE)
    penalise (self, PENALTY_IDLE, run->conditions | run->loop_bounds);
}
