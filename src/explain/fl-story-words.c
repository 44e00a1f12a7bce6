#include "fl-story-words.h"

#include "fl-step-place.h"
#include "fl-step-words.h"

#include <glib/gi18n.h>

static char *
format_step_line (const FlStoryStep *step)
{
  return fl_format_line (step->site->file, step->site->line, step->site->in_main_source);
}

char *
fl_story_describe_writer (const FlStory *self)
{
  const FlSite *site = self->target.writer_site;
  g_autofree char *item = NULL;
  g_autofree char *line = NULL;
  g_autofree char *element = NULL;

  if (self->root == NULL)
    return g_strdup (_ ("No work-item writes this cell."));
  item = fl_work_item_format (&self->target.writer);
  line = fl_format_line (site->file, site->line, site->in_main_source);
  element = fl_step_place_name (self->store != NULL ? &self->store->place : &self->target, self);
  if (element == NULL)
    element =
        g_strdup_printf ("%s[%zu]", fl_case_buffer (self->subject->work, self->target.buffer)->name,
                         self->target.cell);
  if (self->checked->launches->len == 1)
    return g_strdup_printf (_ ("Work-item %1$s writes %2$s at line %3$s."), item, element, line);
  return g_strdup_printf (_ ("Work-item %1$s of “%2$s” writes %3$s at line %4$s."), item,
                          self->target.writer.launch->launch->kernel, element, line);
}

/* The line that should have written it is usually the faulty one. */
static char *
describe_filling (const FlStory *self, const FlStoryStep *load)
{
  GArray *sites = self->target.writer.launch->kernel->watch_sites;

  for (guint i = 0; load->defect->space == FL_SPACE_LOCAL && i < sites->len; i++) {
    const FlWatchSite *site = &g_array_index (sites, FlWatchSite, i);
    const FlWatchSite *scope;
    g_autofree char *line = NULL;
    g_autofree char *loop_line = NULL;

    if (site->kind != FL_WATCH_STORE || site->array != load->site->array)
      continue;
    line = fl_format_line (site->file, site->line, site->in_main_source);
    scope = site->scope != FL_NO_SITE ? &g_array_index (sites, FlWatchSite, site->scope) : site;
    loop_line = fl_format_line (scope->file, scope->line, scope->in_main_source);
    if (scope->kind == FL_WATCH_LOOP)
      return g_strdup_printf (
          _ ("The loop at line %1$s fills “%2$s” at line %3$s, but has not reached this element."),
          loop_line, site->array, line);
    return g_strdup_printf (_ ("Line %1$s fills “%2$s”, but has not reached this element."), line,
                            site->array);
  }
  return NULL;
}

static char *
describe_iterations (const FlStoryStep *loop)
{
  g_autofree char *line = format_step_line (loop);

  return g_strdup_printf (_ ("The first difference is in the iterations of the loop at line %1$s: "
                             "%2$u on the device and %3$u on the CPU."),
                          line, fl_story_step_count_iterations (loop, FL_SIDE_DEVICE),
                          fl_story_step_count_iterations (loop, FL_SIDE_CPU));
}

static char *
describe_difference (const FlStory *self)
{
  const FlStoryStep *step = self->difference;
  guint lane = 0;
  FlStepDifference difference = fl_story_step_compare (step, &lane);
  g_autofree char *line = format_step_line (step);
  g_autofree char *whole = fl_story_step_get_name (step, self);
  g_autofree char *lane_name = fl_story_step_name_lane (step, lane);
  g_autofree char *name = g_strconcat (whole, lane_name, NULL);
  g_autofree char *device = fl_story_step_format (step, FL_SIDE_DEVICE, (int) lane, TRUE);
  g_autofree char *cpu = fl_story_step_format (step, FL_SIDE_CPU, (int) lane, TRUE);

  if (fl_story_step_is_loop (step))
    return describe_iterations (step);
  if (difference == FL_STEP_SLIGHT)
    return g_strdup_printf (
        _ ("Values differ only in their last bits, first at line %1$s: “%2$s” is "
           "%3$s on the device and %4$s on the CPU."),
        line, name, device, cpu);
  return g_strdup_printf (
      _ ("The first real difference is at line %1$s: “%2$s” is %3$s on the device "
         "and %4$s on the CPU."),
      line, name, device, cpu);
}

static char *
describe_earlier_rounding (const FlStory *self)
{
  g_autofree char *line = format_step_line (self->slight);
  g_autofree char *name = fl_story_step_get_name (self->slight, self);

  return g_strdup_printf (
      _ ("Before that, values differ in their last bits, first “%1$s” at line %2$s."), name, line);
}

static char *
describe_fusing (const FlStoryStep *sum)
{
  g_autofree char *line = format_step_line (sum);

  return g_strdup_printf (
      _ ("At line %1$s the device fuses the product “%2$s” into the sum, without "
         "rounding it first. OpenCL permits that."),
      line, sum->fused_product);
}

static char *
describe_nan (const FlStory *self)
{
  g_autofree char *line = format_step_line (self->nan);
  g_autofree char *name = fl_story_step_get_name (self->nan, self);

  if (self->nan->site->kind == FL_WATCH_LOAD)
    return g_strdup_printf (_ ("The first NaN is loaded from %1$s at line %2$s."), name, line);
  return g_strdup_printf (_ ("The first NaN arises at line %1$s, in “%2$s”."), line, name);
}

static char *
describe_source (const FlStory *self, const FlStoryStep *load)
{
  g_autofree char *name = fl_story_step_get_name (load, self);
  g_autofree char *item = fl_work_item_format (&load->place.writer);

  if (load->place.writer_has_fault)
    return g_strdup_printf (_ ("%1$s comes from work-item %2$s, which meets undefined behaviour."),
                            name, item);
  return g_strdup_printf (_ ("%1$s comes from work-item %2$s, so the cause lies before this load."),
                          name, item);
}

static gboolean
has_fault (const FlStory *self)
{
  return self->cause != NULL && self->cause->defect != NULL;
}

static char *
describe_watch_effect (const FlStory *self)
{
  g_autofree char *watched = fl_element_format (self->element, self->watched_value);
  g_autofree char *seen = fl_element_format (self->element, self->cell_values[FL_SIDE_DEVICE]);

  if (self->watch_effect == FL_WATCH_EFFECT_UNSTEADY)
    return g_strdup_printf (
        _ ("The device does not repeat its answer: these steps are of a run that "
           "gave %1$s instead of %2$s."),
        watched, seen);
  if (self->watch_effect == FL_WATCH_EFFECT_UNDEFINED)
    return g_strdup_printf (_ ("These steps are of a run that gave %1$s instead of %2$s, as any "
                               "run can in a kernel with undefined behaviour."),
                            watched, seen);
  return g_strdup_printf (
      _ ("Watching changes the device’s answer from %1$s to %2$s. That points to "
         "fusing or the optimiser, and is why a printf can seem to cure a kernel."),
      seen, watched);
}

static char *
describe_agreement (const FlStory *self)
{
  const FlKernelSummary *kernel = &self->subject->frame->totals.kernel;

  if (kernel->state == FL_KERNEL_FAULTY)
    return g_strdup (_ ("These steps are the same on the device and on the CPU. The kernel’s fault "
                        "does not show in them."));
  if (self->is_cut)
    return g_strdup (_ ("The steps that were recorded are the same on the device and on the CPU."));
  if (!self->is_of_cell || self->grade != FL_GRADE_WRONG ||
      self->watch_effect != FL_WATCH_EFFECT_NONE)
    return g_strdup (_ ("Every step is the same on the device and on the CPU."));
  if (self->subject->work->planted != NULL)
    return g_strdup (_ ("Every step is the same on the device and on the CPU. The planted fault "
                        "damages the cell afterwards."));
  return g_strdup (_ ("Every step is the same on the device and on the CPU. So either the cell is "
                      "changed afterwards, or the kernel does not compute what is expected."));
}

static void
add (GPtrArray *sentences, char *taken)
{
  if (taken != NULL)
    g_ptr_array_add (sentences, taken);
}

static void
add_cause (GPtrArray *sentences, const FlStory *self)
{
  const FlStoryStep *cause = self->cause;

  if (has_fault (self))
    add (sentences, fl_story_step_describe_finding (cause));
  if (has_fault (self) && cause->defect->fault == FL_FAULT_UNWRITTEN)
    add (sentences, describe_filling (self, cause));
  if (has_fault (self) && self->subject->frame->totals.kernel.state == FL_KERNEL_GUESSED)
    add (sentences,
         g_strdup (_ ("This may come from a guessed size or value, so it blames nobody.")));
  if (self->nan != NULL)
    add (sentences, describe_nan (self));
  /* After a fault, the CPU's values rest on a stand-in. */
  if (self->difference != NULL && !has_fault (self)) {
    add (sentences, describe_difference (self));
    if (self->overflow != NULL)
      add (sentences, fl_story_step_describe_finding (self->overflow));
    if (self->slight != NULL && self->slight != self->difference)
      add (sentences, describe_earlier_rounding (self));
  }
  if (self->fused != NULL && self->difference != NULL && !has_fault (self))
    add (sentences, describe_fusing (self->fused));
  if (self->difference != self->slight && !has_fault (self) && fl_story_is_of_rounding (self))
    add (sentences, g_strdup (_ ("The cell itself differs by no more than rounding permits.")));
  if (cause != NULL && !has_fault (self) && fl_story_step_has_writer (cause))
    add (sentences, describe_source (self, cause));
}

GPtrArray *
fl_story_list_conclusions (const FlStory *self)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  if (self->root == NULL) {
    if (self->cell_values[FL_SIDE_CPU] != self->cell_values[FL_SIDE_DEVICE])
      add (sentences, g_strdup (_ ("So it should keep the value that it had before the launch.")));
    return sentences;
  }
  add_cause (sentences, self);
  if (self->watch_effect != FL_WATCH_EFFECT_NONE)
    add (sentences, describe_watch_effect (self));
  if (self->device_error != NULL)
    /* Translators: %s is a sentence that gives the reason. */
    add (sentences,
         g_strdup_printf (_ ("Only the CPU’s values are known. %s"), self->device_error->message));
  else if (self->difference == NULL && !has_fault (self))
    add (sentences, describe_agreement (self));
  return sentences;
}
