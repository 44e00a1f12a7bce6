#include "fl-story-marks.h"

#include "fl-finding-defects.h"

/* A printed expression would be listed twice under one name. */
static gboolean
is_only_printed (const FlStoryStep *step, const FlStoryStep *next)
{
  return next->site->kind == FL_WATCH_PRINTED && next->site->name == step->site->name &&
         step->site->kind == FL_WATCH_OPERATION && step->defect == NULL;
}

static void
drop_operands (FlStoryStep *step)
{
  gsize count = 0;
  g_autofree FlStoryStep **children = (FlStoryStep **) g_ptr_array_steal (step->children, &count);

  for (gsize i = 0; i < count; i++) {
    FlStoryStep *child = children[i];
    gboolean is_repeated = i + 1 < count && is_only_printed (child, children[i + 1]);

    if (is_repeated)
      children[i + 1]->fused_product = child->fused_product;
    if (is_repeated || child->site->kind == FL_WATCH_OPERAND) {
      fl_story_step_free (child);
      continue;
    }
    child->index = step->children->len;
    g_ptr_array_add (step->children, child);
    if (child->children != NULL)
      drop_operands (child);
  }
}

static FlStepDifference
compare (const FlStory *self, const FlStoryStep *step)
{
  gboolean is_on_both = step->is_reached[FL_SIDE_CPU] && step->is_reached[FL_SIDE_DEVICE];
  guint on_cpu, on_device;

  if (!fl_story_step_is_loop (step))
    return fl_story_step_compare (step, NULL);
  if (!is_on_both || self->is_cut)
    return FL_STEP_SAME;
  on_cpu = fl_story_step_count_iterations (step, FL_SIDE_CPU);
  on_device = fl_story_step_count_iterations (step, FL_SIDE_DEVICE);
  return on_cpu == on_device ? FL_STEP_SAME : FL_STEP_DIFFERS;
}

static gboolean
may_change_own_values (const FlStoryStep *step)
{
  const FlDefect *defect = step->defect;
  gboolean is_race = defect->fault == FL_FAULT_RACE || defect->fault == FL_FAULT_RACE_OF_GROUPS;

  /* Where a store races with a load, it is the loading work-item that suffers. */
  if (is_race && step->site->kind == FL_WATCH_STORE)
    return defect->has_two_writers;
  /* Most compilers wrap, so these two explain nothing unless the value differs. */
  return defect->fault != FL_FAULT_OVERFLOW && defect->fault != FL_FAULT_BEYOND_24_BITS;
}

static void
keep_first (const FlStoryStep **first, const FlStoryStep *step, gboolean applies)
{
  if (*first == NULL && applies)
    *first = step;
}

static void
look_at (FlStory *self, const FlStoryStep *step)
{
  FlStepDifference difference = compare (self, step);
  gboolean has_fault = step->defect != NULL && may_change_own_values (step);

  keep_first (&self->cause, step, has_fault || difference == FL_STEP_DIFFERS);
  keep_first (&self->overflow, step,
              step->defect != NULL && step->defect->fault == FL_FAULT_OVERFLOW &&
                  self->difference == NULL);
  keep_first (&self->difference, step, difference == FL_STEP_DIFFERS);
  keep_first (&self->slight, step, difference == FL_STEP_SLIGHT && self->difference == NULL);
  keep_first (&self->fused, step, step->fused_product != NULL);
  if (step == self->difference && step->fused_product != NULL)
    self->fused = step;
}

/* A loop is looked at after its iterations, since what ended it early happened in one of those.
 * Returns FALSE once the store in question has been seen. */
static gboolean
look_through (FlStory *self, const FlStoryStep *step)
{
  gboolean is_loop = fl_story_step_is_loop (step);

  if (step->site != NULL && !is_loop)
    look_at (self, step);
  for (guint i = 0; step->children != NULL && i < step->children->len; i++)
    if (!look_through (self, fl_story_step_child (step, i)))
      return FALSE;
  if (is_loop)
    look_at (self, step);
  return step != self->store;
}

/* A NaN that was overwritten or tested away before the store is not the one that was stored, but
 * the log does not tell that. */
static void
find_nan (FlStory *self)
{
  const FlStoryStep *step = self->root;

  if (self->store == NULL)
    return;
  self->nan_side =
      fl_story_step_find_nan (self->store, FL_SIDE_DEVICE) >= 0 ? FL_SIDE_DEVICE : FL_SIDE_CPU;
  if (fl_story_step_find_nan (self->store, self->nan_side) < 0)
    return;
  while (fl_story_step_find_nan (step, self->nan_side) < 0)
    step = fl_story_step_next (step);
  self->nan = step;
}

static gboolean
is_on_writing_line (const FlStory *self, const FlStoryStep *step)
{
  const FlSite *site = self->target.writer_site;

  return step->site != NULL && step->site->line == site->line && step->site->file == site->file &&
         (step->site->kind == FL_WATCH_STORE || step->site->kind == FL_WATCH_PRINTED);
}

static gboolean
has_unset_variable (const FlRewrittenKernel *kernel)
{
  for (guint i = 0; i < kernel->sites->len; i++)
    if (fl_rewritten_kernel_site (kernel, i)->warned_line > 0)
      return TRUE;
  return FALSE;
}

/* No run logs the use of an unset variable, so this goes by clang's warnings. One that holds only
 * on some paths is believed where the step differs. */
static void
note_unset_variable (const FlStory *self, FlStoryStep *step)
{
  const FlRewrittenKernel *kernel = self->target.writer.launch->kernel;

  for (guint i = 0; i < kernel->sites->len && step->defect == NULL; i++) {
    const FlSite *site = fl_rewritten_kernel_site (kernel, i);

    if (site->warned_line == step->site->line && site->file == step->site->file &&
        (site->is_surely_unset || fl_story_step_compare (step, NULL) == FL_STEP_DIFFERS))
      step->defect = fl_defect_from_variable (site);
  }
}

static void
mark (const FlStoryStep *step)
{
  for (FlStoryStep *marked = (FlStoryStep *) step; marked != NULL; marked = marked->parent)
    marked->is_marked = TRUE;
}

void
fl_story_mark (FlStory *self)
{
  const FlStoryStep *last_on_line = NULL;
  const FlStoryStep *inherited = NULL;
  gboolean has_warnings = has_unset_variable (self->target.writer.launch->kernel);
  guint number = 0;

  drop_operands (self->root);
  for (FlStoryStep *step = self->root; step != NULL; step = fl_story_step_next (step)) {
    if (step->children == NULL)
      step->number = ++number;
    if (step->children == NULL && step->site->kind != FL_WATCH_LOAD && has_warnings)
      note_unset_variable (self, step);
    if (is_on_writing_line (self, step))
      last_on_line = step;
    keep_first (&inherited, step,
                fl_story_step_has_writer (step) && step->place.writer_has_fault &&
                    step->place.writer_number != self->target.writer_number);
  }
  keep_first (&self->store, last_on_line, TRUE);
  look_through (self, self->root);
  find_nan (self);
  if (self->difference == NULL)
    self->overflow = NULL;
  keep_first (&self->difference, self->slight, TRUE);
  keep_first (&self->cause, self->nan, TRUE);
  keep_first (&self->cause, inherited, TRUE);
  keep_first (&self->cause, self->difference, TRUE);

  mark (self->store);
  mark (self->cause);
  mark (self->nan);
  if (self->cause != NULL && self->cause->defect != NULL)
    return;
  mark (self->difference);
  mark (self->slight);
  mark (self->fused);
  mark (self->overflow);
}
