/* How many cells were wrong when, what the sensors said, and the bad frames that can still be
 * looked at. A history holds references to its frames, and has no lock of its own. */
#pragma once

#include "fl-frame.h"

#define FL_TIMELINE_BINS 240
#define FL_WAITING_BINS 64
#define FL_MAX_KEPT_FRAMES 64

/* The first bad frame and the latest are kept even if they alone are larger than this. */
#define FL_HISTORY_BYTES ((gsize) 96 << 20)

/* Bins merge as a run grows, so they always span all of it. */
typedef struct {
  guint64 first_frame; /* 0 while it is empty. */
  guint64 last_frame;
  guint64 frames_per_bin;
  guint64 worst[FL_TIMELINE_BINS];  /* The most wrong cells in one frame of each bin. */
  guint64 kept[FL_MAX_KEPT_FRAMES]; /* Numbers of frames, ascending. */
  guint n_kept;

  /* The highest readings of each bin; and of the time since the last frame, if the next is late. */
  FlSensorReading sensors[FL_TIMELINE_BINS];
  FlSensorReading waiting[FL_WAITING_BINS];
  guint n_waiting;
  double seconds_per_waiting_bin;
} FlTimeline;

/* All zeros is empty. */
typedef struct {
  FlTimeline timeline;
  FlFrame *frames[FL_MAX_KEPT_FRAMES];
} FlHistory;

void fl_history_add (FlHistory *self, FlFrame *frame);
void fl_history_clear (FlHistory *self);

/* Gives @check to the frames that are kept. */
void fl_history_set_kernel_check (FlHistory *self, FlKernelCheck *check);

/* NULL if that frame is not kept. */
FlFrame *fl_history_find (const FlHistory *self, guint64 number);

/* For a frame whose run is gone: a timeline with that frame alone, and none kept. */
FlTimeline fl_timeline_of_frame (const FlFrame *frame);

/* Adds a reading from when the next frame had been awaited for so many @seconds. When that frame
 * comes, such readings go into its bin. */
void fl_timeline_add_waiting (FlTimeline *self, double seconds, const FlSensorReading *reading);

/* The bins that have frames. */
guint fl_timeline_count_bins (const FlTimeline *self);

/* How many bins fill a plot's width, so that the waiting ones have room after the others. */
guint fl_timeline_count_slots (const FlTimeline *self);

/* Each returns the number of a kept frame, or 0. @direction is 1 or -1. */
guint64 fl_timeline_find_nearest (const FlTimeline *self, guint64 number);
guint64 fl_timeline_find_next (const FlTimeline *self, guint64 number, int direction);
