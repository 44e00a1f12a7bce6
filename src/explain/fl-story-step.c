#include "fl-story-step.h"

#include <math.h>

/* Built-in functions may be 16 ULP off, and a loop adds up many such errors. */
#define MOST_SLIGHT_ULP 1024

FlStoryStep *
fl_story_step_new (const FlWatchSite *site, FlStoryStep *parent, gboolean holds_steps)
{
  FlStoryStep *self = g_new0 (FlStoryStep, 1);

  self->site = site;
  self->parent = parent;
  self->place.buffer = -1;
  if (holds_steps)
    self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_story_step_free);
  return self;
}

void
fl_story_step_free (FlStoryStep *self)
{
  g_clear_pointer (&self->children, g_ptr_array_unref);
  g_clear_pointer (&self->defect, fl_defect_free);
  g_free (self);
}

FlStoryStep *
fl_story_step_next (const FlStoryStep *self)
{
  if (self->children != NULL && self->children->len > 0)
    return fl_story_step_child (self, 0);
  for (; self->parent != NULL; self = self->parent)
    if (self->index + 1 < self->parent->children->len)
      return fl_story_step_child (self->parent, self->index + 1);
  return NULL;
}

guint
fl_story_step_count_iterations (const FlStoryStep *loop, FlSide side)
{
  guint count = 0;

  for (guint i = 0; i < loop->children->len; i++)
    count += fl_story_step_child (loop, i)->is_reached[side];
  return count;
}

guint64
fl_story_step_get_lane (const FlStoryStep *self, FlSide side, guint lane)
{
  guint size_bytes = fl_element_size (self->site->element);
  guint64 aligned = 0;

  memcpy (&aligned, (const guint8 *) self->values[side] + (gsize) lane * size_bytes, size_bytes);
  return fl_element_load (self->site->element, &aligned, 0);
}

static gboolean
is_nan (FlElement element, guint64 bits)
{
  return fl_element_is_float (element) && isnan (fl_element_to_double (element, bits));
}

static FlStepDifference
compare_lane (const FlStoryStep *self, guint lane)
{
  FlElement element = self->site->element;
  guint64 cpu = fl_story_step_get_lane (self, FL_SIDE_CPU, lane);
  guint64 device = fl_story_step_get_lane (self, FL_SIDE_DEVICE, lane);

  if (cpu == device || (is_nan (element, cpu) && is_nan (element, device)))
    return FL_STEP_SAME;
  if (fl_element_is_float (element) &&
      fl_element_distance (element, cpu, device) <= MOST_SLIGHT_ULP)
    return FL_STEP_SLIGHT;
  return FL_STEP_DIFFERS;
}

FlStepDifference
fl_story_step_compare (const FlStoryStep *self, guint *lane)
{
  FlStepDifference greatest = FL_STEP_SAME;

  if (self->values[FL_SIDE_CPU] == NULL || self->values[FL_SIDE_DEVICE] == NULL)
    return FL_STEP_SAME;
  for (guint i = 0; i < self->site->lanes; i++) {
    FlStepDifference difference = compare_lane (self, i);

    if (difference > greatest && lane != NULL)
      *lane = i;
    greatest = MAX (greatest, difference);
  }
  return greatest;
}

int
fl_story_step_find_nan (const FlStoryStep *self, FlSide side)
{
  for (guint i = 0; self->values[side] != NULL && i < self->site->lanes; i++)
    if (is_nan (self->site->element, fl_story_step_get_lane (self, side, i)))
      return (int) i;
  return -1;
}
