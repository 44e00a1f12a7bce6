#include "fl-guess-fit.h"

#include "fl-guess-contents.h"
#include "fl-guess-search.h"
#include "fl-guess-shapes.h"
#include "fl-guess-sizes.h"
#include "fl-realise.h"

/* The last dry run, which sizes the buffers, follows more work-items. */
#define SIZING_STEPS 600000

/* A size that a person set is followed up to here. */
#define MOST_CELLS (1 << 26)

/* No device has a larger work-group. */
#define MOST_GROUP 65536

#define LEAST_CELLS 64
#define USUAL_TURNS 8

static void
add_text (GChecksum *checksum, const char *text)
{
  if (text != NULL)
    g_checksum_update (checksum, (const guchar *) text, (gssize) strlen (text) + 1);
}

static void
add_numbers (GChecksum *checksum, const guint64 numbers[3])
{
  g_checksum_update (checksum, (const guchar *) numbers, 3 * sizeof *numbers);
}

/* A digest of all that a fitting reads. Which values are guesses is left out, so that confirming
 * one moves no other. */
static char *
make_digest (const FlDraft *draft, const FlProgram *program, const FlSource *source, guint index)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA1);
  const FlLaunch *launch = fl_case_launch (draft->work, index);

  add_text (checksum, source->text);
  add_text (checksum, program->options->str);
  add_text (checksum, launch->kernel);
  add_numbers (checksum, launch->global_size);
  add_numbers (checksum, launch->local_size);
  add_numbers (checksum, launch->global_offset);
  add_numbers (checksum, draft->extent.sides);
  g_checksum_update (checksum, launch->values->data, launch->values->len);
  for (guint i = 0; i < launch->arguments->len; i++)
    add_numbers (checksum, (guint64[3]){ fl_launch_argument (launch, i)->size_bytes });
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (draft->work, i);

    add_numbers (checksum,
                 (guint64[]){ buffer->width, buffer->height, fl_buffer_cell_size (buffer) });
    add_text (checksum, fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS)->text);
  }
  return g_strdup (g_checksum_get_string (checksum));
}

/* Sets those of @sides that the scalar states. */
static void
read_sides (const FlFitting *self, const FlScalar *scalar, const FlLaunch *launch, double sides[3])
{
  guint n_lanes =
      MIN (scalar->type.channels - scalar->type.padded, self->extent.sides[2] > 1 ? 3 : 2);
  gboolean is_flat = self->extent.sides[1] == 1;

  if (scalar->role == FL_SCALAR_WIDTH || (scalar->role == FL_SCALAR_COUNT && is_flat))
    sides[0] = fl_scalar_get (scalar, launch, 0);
  else if (scalar->role == FL_SCALAR_HEIGHT)
    sides[1] = fl_scalar_get (scalar, launch, 0);
  else if (scalar->role == FL_SCALAR_DEPTH && self->extent.sides[2] > 1)
    sides[2] = fl_scalar_get (scalar, launch, 0);
  for (guint lane = 0; scalar->role == FL_SCALAR_SIDES && lane < n_lanes; lane++)
    sides[lane] = fl_scalar_get (scalar, launch, lane);
}

/* Takes the size of the data from the scalars that a person set, or else from the global size. */
static gboolean
follow_user (FlFitting *self, const FlLaunch *launch)
{
  gboolean covers_data = launch->dimensions > 1 || self->extent.sides[1] == 1;
  gboolean has_height = FALSE;
  gboolean is_stated = FALSE;
  double sides[3] = { 0 };

  /* A single work-item says nothing of the width. */
  for (guint i = 0; !self->guesses_global && covers_data && i < launch->dimensions; i++)
    if (i > 0 || launch->global_size[i] > 1)
      sides[i] = (double) MAX (launch->global_size[i], 1);
  for (guint i = 0; i < self->scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (self->scalars, FlScalar, i);

    has_height |= scalar->role == FL_SCALAR_HEIGHT;
    if (!fl_scalar_is_guessed (scalar, self->signature, self->draft))
      read_sides (self, scalar, launch, sides);
  }
  if (!has_height && sides[1] < 1 && self->extent.sides[1] > 1)
    sides[1] = sides[0];
  for (guint i = 0; i < 3; i++) {
    is_stated |= sides[i] >= 1;
    sides[i] = sides[i] >= 1 ? sides[i] : (double) self->extent.sides[i];
  }
  if (!is_stated || sides[0] * sides[1] * sides[2] > MOST_CELLS)
    return FALSE;
  for (guint i = 0; i < 3; i++)
    self->extent.sides[i] = (guint64) sides[i];
  return TRUE;
}

/* Data that nobody has sized may as well be whole groups of the size that is asked for. */
static void
fill_groups (FlFitting *self, const FlLaunch *launch)
{
  gboolean is_line_of_grid = launch->dimensions == 1 && self->extent.sides[1] > 1;

  for (guint i = 0; i < MAX (self->signature->hints.dimensions, 1); i++) {
    guint64 *side = &self->extent.sides[is_line_of_grid ? 1 : i];
    guint64 group = MAX (launch->local_size[i], 1);

    if (!is_line_of_grid || fl_extent_count (&self->extent) % group != 0)
      *side = (*side + group - 1) / group * group;
  }
}

static void
choose_extent (FlFitting *self, const FlLaunch *launch)
{
  const FlExtent *given = &self->draft->extent;
  guint64 side = (guint64) sqrt ((double) given->sides[0]);

  self->extent = fl_guess_extent (self->signature, launch);
  if (!given->is_given) {
    self->is_sized_by_user = follow_user (self, launch);
    if (!self->is_sized_by_user)
      fill_groups (self, launch);
    return;
  }
  /* A flat list for a grid is most likely a square. */
  if (self->extent.sides[1] > 1 && given->sides[1] == 1 && side * side == given->sides[0])
    self->extent = (FlExtent){ .sides = { side, side, 1 }, .is_given = TRUE };
  else
    self->extent = *given;
  self->is_sized_by_user = TRUE;
}

static gboolean
goes_further (const FlDryRun *one, const FlDryRun *other, guint n_arguments)
{
  for (guint i = 0; i < n_arguments; i++) {
    const FlDryObject *mine = fl_dry_run_object (one, i);
    const FlDryObject *theirs = fl_dry_run_object (other, i);

    if (mine->space == FL_SPACE_GLOBAL && (mine->offsets & FL_ORIGIN_ITEM) &&
        (fl_dry_object_get_end (mine) > fl_dry_object_get_end (theirs) ||
         mine->is_underrun > theirs->is_underrun))
      return TRUE;
  }
  return FALSE;
}

/* Whether the spare work-items of whole groups touch no cell that the others do not. */
static gboolean
guards_ids (FlFitting *self, const FlPlan *plan)
{
  g_autoptr (FlPlan) exact = fl_plan_copy (plan);
  g_autoptr (FlPlan) rounded = fl_plan_copy (plan);

  fl_launch_round_up (rounded->launch);
  fl_plan_try (exact, self, 0);
  fl_plan_try (rounded, self, 0);
  if (rounded->run->is_cut_short)
    return self->signature->hints.tests_bounds;
  return !goes_further (rounded->run, exact->run, plan->launch->arguments->len);
}

/* Gives a copy of @start the sizes and the scalars that follow from the extent, and tries it. */
static FlPlan *
follow_extent (FlFitting *self, const FlPlan *start)
{
  FlPlan *plan = fl_plan_copy (start);
  FlLaunch *launch = plan->launch;

  fl_fitting_shape_images (self);
  if (self->guesses_global)
    fl_guess_items (self->signature, &self->extent, launch);
  fl_plan_follow_roles (plan, self, FALSE);
  if (self->guesses_global && !fl_launch_has_whole_groups (launch) &&
      (!self->guesses_local || guards_ids (self, plan)))
    fl_launch_round_up (launch);
  if (self->guesses_local)
    fl_guess_dividing_group (self->signature, launch);
  fl_plan_follow_roles (plan, self, TRUE);
  fl_plan_try (plan, self, FL_TRIAL_STEPS);
  return plan;
}

/* Quarters the data, unless that would leave them smaller than a group. */
static gboolean
shrink_extent (FlFitting *self, const FlLaunch *launch)
{
  FlExtent smaller = self->extent;
  gboolean is_flat = smaller.sides[1] == 1;

  for (guint i = 0; i < 3; i++)
    smaller.sides[i] = MAX (smaller.sides[i] / (is_flat ? 4 : 2), 1);
  for (guint i = 0; i < launch->dimensions && !self->signature->hints.ignores_groups; i++)
    if ((launch->dimensions == 1 ? fl_extent_count (&smaller) : smaller.sides[i]) <
        launch->local_size[i])
      return FALSE;
  if (fl_extent_count (&smaller) < LEAST_CELLS)
    return FALSE;
  self->extent = smaller;
  return TRUE;
}

/* A loop that turns once shows little. */
static gboolean
lengthen_loops (const FlFitting *self, FlPlan *plan)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < self->scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (self->scalars, FlScalar, i);
    FlOrigins origin = fl_dry_run_find_origin (plan->run, scalar->argument, scalar->field);

    if (scalar->role != FL_SCALAR_OTHER || !(origin & plan->run->loop_bounds) ||
        !fl_scalar_is_guessed (scalar, self->signature, self->draft))
      continue;
    fl_scalar_set_all (scalar, plan->launch, USUAL_TURNS);
    has_changed = TRUE;
  }
  return has_changed;
}

static FlPlan *
make_first_plan (FlFitting *self, const FlPlan *start)
{
  FlPlan *plan = follow_extent (self, start);
  gboolean has_changed = fl_plan_choose_contents (plan, self);

  has_changed |= lengthen_loops (self, plan);
  if (has_changed)
    fl_plan_try (plan, self, FL_TRIAL_STEPS);
  return plan;
}

static void
fit (FlFitting *self)
{
  g_autoptr (FlPlan) start = fl_plan_new (self);
  g_autoptr (FlPlan) plan = NULL;
  GPtrArray *launches = self->draft->work->launches;

  if (self->guesses_local)
    fl_guess_group (self->signature, start->launch);
  fl_plan_reset_contents (start, self);
  choose_extent (self, start->launch);
  plan = make_first_plan (self, start);
  while (!self->is_sized_by_user && fl_plan_is_too_long (plan) &&
         shrink_extent (self, start->launch)) {
    fl_plan_free (plan);
    plan = make_first_plan (self, start);
  }
  plan = fl_plan_improve (g_steal_pointer (&plan), self);

  fl_plan_try (plan, self, SIZING_STEPS);
  fl_fitting_shape_memory (self, plan);
  fl_plan_write_contents (plan, self);
  fl_launch_free (g_ptr_array_index (launches, self->index));
  g_ptr_array_index (launches, self->index) = fl_launch_copy (plan->launch);
  self->draft->extent = self->extent;
  g_debug ("Fitted the guesses for %s in %" G_GUINT64_FORMAT " steps, with a penalty of %u",
           self->signature->name, self->steps, plan->penalty);
}

/* A launch that a person has made impossible is refused later, with the reason. */
static gboolean
can_be_tried (const FlFitting *self)
{
  const FlLaunch *launch = fl_case_launch (self->draft->work, self->index);
  guint n_parameters = self->signature->slots->len;

  for (guint i = 0; i < self->scalars->len; i++)
    if (!fl_scalar_suits (&g_array_index (self->scalars, FlScalar, i), launch))
      return FALSE;
  for (guint i = 0; i < self->draft->work->buffers->len; i++)
    if (fl_buffer_cell_size (fl_case_buffer (self->draft->work, i)) == 0)
      return FALSE;
  return launch->arguments->len == n_parameters &&
         fl_kernel_code_count_parameters (self->code) == n_parameters &&
         fl_launch_count_group (launch) <= MOST_GROUP &&
         fl_launch_count_items (launch) <= FL_MAX_WORK_ITEMS;
}

static void
fit_to_tree (FlFitting *self, const FlTree *tree)
{
  g_autoptr (FlKernelCode) code = fl_kernel_code_new (tree, self->signature->name);
  g_autoptr (GArray) scalars = fl_signature_list_scalars (self->signature);

  self->code = code;
  self->scalars = scalars;
  self->takes_side = fl_signature_takes_side (self->signature);
  self->guesses_global = fl_draft_is_guessed (self->draft, "global", NULL);
  self->guesses_local = fl_draft_is_guessed (self->draft, "local", NULL);
  if (code != NULL && can_be_tried (self))
    fit (self);
  self->code = NULL;
  self->scalars = NULL;
}

gboolean
fl_draft_fit_guesses (FlDraft *draft, guint index, const FlSignature *signature,
                      const FlClcOptions *options, GError **error)
{
  FlFitting self = {
    .draft = draft, .index = index, .signature = signature, .cancellable = options->cancellable
  };
  FlClcOptions as_for_hints = *options;
  g_autoptr (FlCase) outline = NULL;
  g_autoptr (FlTree) tree = NULL;
  g_autoptr (GError) cause = NULL;
  g_autofree char *digest = NULL;
  const FlProgram *program;
  const FlSource *source;

  if (!signature->has_tree || draft->guessed->len == 0)
    return TRUE;
  outline = fl_draft_get_outline (draft, error);
  if (outline == NULL)
    return FALSE;
  program = fl_case_program (outline, signature->program);
  source = fl_program_source (program, signature->source);
  digest = make_digest (draft, program, source, index);
  if (g_strcmp0 (digest, draft->fitted_to) == 0)
    return TRUE;

  /* The parser then remembers its answer. */
  as_for_hints.macros = signature->macros;
  tree = fl_tree_read (program, source, &as_for_hints, &cause);
  if (tree != NULL)
    fit_to_tree (&self, tree);
  else
    g_debug ("The guesses for %s stay as they are: %s", signature->name, cause->message);
  if (g_cancellable_set_error_if_cancelled (options->cancellable, error))
    return FALSE;
  fl_text_take (&draft->fitted_to, make_digest (draft, program, source, index));
  return TRUE;
}
