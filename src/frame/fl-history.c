#include "fl-history.h"

#define FIRST_WAITING_BIN_SECONDS 0.5

/* Merges each pair of bins, which frees the second half. */
static void
halve_readings (FlSensorReading *bins, gsize count)
{
  for (gsize i = 0; i < count / 2; i++) {
    bins[i] = bins[2 * i];
    fl_sensor_reading_raise (&bins[i], &bins[2 * i + 1]);
  }
  memset (bins + count / 2, 0, count / 2 * sizeof *bins);
}

static void
plot (FlTimeline *self, const FlFrame *frame)
{
  guint64 number = frame->number;
  guint64 bin;

  if (self->first_frame == 0) {
    self->first_frame = number;
    self->frames_per_bin = 1;
  }
  while ((number - self->first_frame) / self->frames_per_bin >= FL_TIMELINE_BINS) {
    for (gsize i = 0; i < FL_TIMELINE_BINS / 2; i++)
      self->worst[i] = MAX (self->worst[2 * i], self->worst[2 * i + 1]);
    memset (self->worst + FL_TIMELINE_BINS / 2, 0, sizeof self->worst / 2);
    halve_readings (self->sensors, FL_TIMELINE_BINS);
    self->frames_per_bin *= 2;
  }
  bin = (number - self->first_frame) / self->frames_per_bin;
  self->worst[bin] = MAX (self->worst[bin], frame->cells_wrong);
  self->last_frame = number;

  fl_sensor_reading_raise (&self->sensors[bin], &frame->sensors);
  for (guint i = 0; i < self->n_waiting; i++)
    fl_sensor_reading_raise (&self->sensors[bin], &self->waiting[i]);
  self->n_waiting = 0;
}

void
fl_timeline_add_waiting (FlTimeline *self, double seconds, const FlSensorReading *reading)
{
  guint bin;

  if (self->n_waiting == 0) {
    memset (self->waiting, 0, sizeof self->waiting);
    self->seconds_per_waiting_bin = FIRST_WAITING_BIN_SECONDS;
  }
  while (seconds / self->seconds_per_waiting_bin >= FL_WAITING_BINS) {
    halve_readings (self->waiting, FL_WAITING_BINS);
    self->n_waiting = (self->n_waiting + 1) / 2;
    self->seconds_per_waiting_bin *= 2;
  }
  bin = (guint) (seconds / self->seconds_per_waiting_bin);
  /* Readings may be added less often than a bin ends. */
  for (guint i = MIN (self->n_waiting, bin); i <= bin; i++)
    fl_sensor_reading_raise (&self->waiting[i], reading);
  self->n_waiting = MAX (self->n_waiting, bin + 1);
}

guint
fl_timeline_count_bins (const FlTimeline *self)
{
  if (self->first_frame == 0)
    return 0;
  return (self->last_frame - self->first_frame) / self->frames_per_bin + 1;
}

guint
fl_timeline_count_slots (const FlTimeline *self)
{
  return MAX (fl_timeline_count_bins (self) + self->n_waiting, FL_TIMELINE_BINS);
}

static gsize
size_of_kept (const FlHistory *self)
{
  gsize size_bytes = 0;

  for (guint i = 0; i < self->timeline.n_kept; i++)
    size_bytes += fl_frame_get_size (self->frames[i]);
  return size_bytes;
}

/* The first bad frame and the newest are kept whatever their size. */
static gboolean
has_room (const FlHistory *self, const FlFrame *frame)
{
  if (self->timeline.n_kept == FL_MAX_KEPT_FRAMES)
    return FALSE;
  return self->timeline.n_kept <= 1 ||
         size_of_kept (self) + fl_frame_get_size (frame) <= FL_HISTORY_BYTES;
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

  plot (timeline, frame);
  if (frame->cells_wrong == 0)
    return;
  while (!has_room (self, frame))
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

  plot (&timeline, frame);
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
