#include "fl-story.h"

FlStorySubject *
fl_story_subject_new (void)
{
  return g_atomic_rc_box_new0 (FlStorySubject);
}

FlStorySubject *
fl_story_subject_ref (FlStorySubject *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_subject (gpointer data)
{
  FlStorySubject *self = data;

  g_clear_pointer (&self->report, fl_check_report_unref);
  g_clear_pointer (&self->translated, fl_case_unref);
  g_clear_pointer (&self->work, fl_case_unref);
  g_clear_pointer (&self->frame, fl_frame_unref);
}

void
fl_story_subject_unref (FlStorySubject *self)
{
  g_atomic_rc_box_release_full (self, clear_subject);
}

FlStory *
fl_story_new (FlStorySubject *subject)
{
  FlStory *self = g_atomic_rc_box_new0 (FlStory);

  self->subject = fl_story_subject_ref (subject);
  return self;
}

FlStory *
fl_story_ref (FlStory *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlStory *self = data;

  g_clear_pointer (&self->root, fl_story_step_free);
  g_clear_error (&self->device_error);
  g_clear_pointer (&self->logs[FL_SIDE_CPU], g_bytes_unref);
  g_clear_pointer (&self->logs[FL_SIDE_DEVICE], g_bytes_unref);
  g_clear_pointer (&self->checked, fl_checked_case_unref);
  fl_story_subject_unref (self->subject);
}

void
fl_story_unref (FlStory *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const FlStoryStep *
fl_story_find_step (const FlStory *self, guint number)
{
  const FlStoryStep *step = self->root;

  while (step != NULL && (step->number != number || step->children != NULL))
    step = fl_story_step_next (step);
  return step;
}

gboolean
fl_story_step_has_writer (const FlStoryStep *step)
{
  return step->site != NULL && step->site->kind == FL_WATCH_LOAD &&
         step->place.writer.launch != NULL;
}

gboolean
fl_story_is_of_rounding (const FlStory *self)
{
  return self->is_of_cell && self->grade == FL_GRADE_ROUNDING;
}

gboolean
fl_story_is_step_wrong (const FlStory *self, const FlStoryStep *step)
{
  if (step->defect != NULL || step == self->nan)
    return TRUE;
  return fl_story_step_compare (step, NULL) == FL_STEP_DIFFERS && !fl_story_is_of_rounding (self);
}
