/* Frames that show one buffer of a whole frame, in that buffer's own shape. They share its values
 * and keep it alive, so making one takes no time. Any thread may call these, and the caller owns
 * the new frames. */
#pragma once

#include "fl-frame.h"

/* The buffer of @check, which is one of @whole's, as the launch left it.
 *
 * @earlier may be NULL. If it shows the same buffer of the same run, the two frames share their
 * simulation, as all frames of a run do. */
FlFrame *fl_buffer_frame_new_after (FlFrame *whole, const FlCheck *check, const FlFrame *earlier);

/* A scenario's constant that no frame keeps. Its contents are in the frozen frame. */
static inline gboolean
fl_buffer_is_made_on_demand (const FlBuffer *self)
{
  return self->constant && self->supplied;
}

/* That buffer of @whole's case as the launch found it. It must have contents, or be made on demand,
 * which takes a moment unless @earlier shows it too. */
FlFrame *fl_buffer_frame_new_before (FlFrame *whole, guint buffer, const FlFrame *earlier);

/* Whether that call would take a moment. */
gboolean fl_buffer_frame_needs_making (const FlFrame *whole, guint buffer, const FlFrame *earlier);

/* A whole frame of the values that a trace has recorded. It has no checks if there are none. */
FlFrame *fl_recorded_frame_new (const FlTest *test, FlDeviceInfo *device);

/* The frame that @frame shows a buffer of, or else @frame itself. */
FlFrame *fl_frame_get_whole (const FlFrame *frame);

/* FALSE for recorded values and for those before a launch, of which nothing may be said to match.
 */
gboolean fl_frame_is_compared (const FlFrame *frame);

/* Whether it comes from fl_buffer_frame_new_before(). */
gboolean fl_frame_is_before_launch (const FlFrame *frame);

/* The first check of a buffer that has a wrong cell, or else the main one. */
const FlCheck *fl_frame_find_worst_check (const FlFrame *frame);
