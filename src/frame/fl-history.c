#include "fl-history.h"

static void
plot (FlTimeline *self, guint64 number, guint64 cells_wrong)
{
  guint64 bin;

  if (self->first_frame == 0) {
    self->first_frame = number;
    self->frames_per_bin = 1;
  }
  while ((number - self->first_frame) / self->frames_per_bin >= FL_TIMELINE_BINS) {
    for (gsize i = 0; i < FL_TIMELINE_BINS; i++)
      self->worst[i] =
          i < FL_TIMELINE_BINS / 2 ? MAX (self->worst[2 * i], self->worst[2 * i + 1]) : 0;
    self->frames_per_bin *= 2;
  }
  bin = (number - self->first_frame) / self->frames_per_bin;
  self->worst[bin] = MAX (self->worst[bin], cells_wrong);
  self->last_frame = number;
}

static gsize
size_of_kept (const FlHistory *self)
{
  gsize size_bytes = 0;

  for (guint i = 0; i < self->timeline.n_kept; i++)
    size_bytes += fl_frame_get_size (self->frames[i]);
  return size_bytes;
}

static void
drop_second_oldest (FlHistory *self)
{
  FlTimeline *timeline = &self->timeline;

  fl_frame_unref (self->frames[1]);
  timeline->n_kept--;
  for (guint i = 1; i < timeline->n_kept; i++) {
    self->frames[i] = self->frames[i + 1];
    timeline->kept[i] = timeline->kept[i + 1];
  }
}

void
fl_history_add (FlHistory *self, FlFrame *frame)
{
  FlTimeline *timeline = &self->timeline;

  plot (timeline, frame->number, frame->cells_wrong);
  if (frame->cells_wrong == 0)
    return;
  while (
      timeline->n_kept == FL_MAX_KEPT_FRAMES ||
      (timeline->n_kept > 1 && size_of_kept (self) + fl_frame_get_size (frame) > FL_HISTORY_BYTES))
    drop_second_oldest (self);
  self->frames[timeline->n_kept] = fl_frame_ref (frame);
  timeline->kept[timeline->n_kept++] = frame->number;
}

void
fl_history_clear (FlHistory *self)
{
  for (guint i = 0; i < self->timeline.n_kept; i++)
    fl_frame_unref_later (self->frames[i]);
  *self = (FlHistory){ 0 };
}

void
fl_history_set_kernel_check (FlHistory *self, FlKernelCheck *check)
{
  for (guint i = 0; i < self->timeline.n_kept; i++)
    fl_frame_update_kernel_check (&self->frames[i], check);
}

FlFrame *
fl_history_find (const FlHistory *self, guint64 number)
{
  for (guint i = 0; i < self->timeline.n_kept; i++)
    if (self->timeline.kept[i] == number)
      return self->frames[i];
  return NULL;
}

FlTimeline
fl_timeline_of_frame (const FlFrame *frame)
{
  FlTimeline timeline = { 0 };

  plot (&timeline, frame->number, frame->cells_wrong);
  return timeline;
}

guint64
fl_timeline_find_next (const FlTimeline *self, guint64 number, int direction)
{
  for (guint i = 0; i < self->n_kept; i++) {
    guint64 kept = self->kept[direction > 0 ? i : self->n_kept - 1 - i];

    if (direction > 0 ? kept > number : kept < number)
      return kept;
  }
  return 0;
}

guint64
fl_timeline_find_nearest (const FlTimeline *self, guint64 number)
{
  guint64 before = fl_timeline_find_next (self, number + 1, -1);
  guint64 after = fl_timeline_find_next (self, number, 1);

  return before == 0 || (after != 0 && after - number < number - before) ? after : before;
}
