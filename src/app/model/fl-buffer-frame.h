/* Frames that show one buffer of a launch, in that buffer's own shape. Any thread may call these,
 * and the caller owns the results. */
#pragma once

#include "fl-frame.h"

/* Shows @values as they are. They are compared with nothing. */
FlFrame *fl_buffer_frame_new (const FlCase *work, guint buffer, GBytes *values,
                              FlDeviceInfo *device);

/* The part of @compared that is about one buffer; NULL if it has none. */
FlFrame *fl_buffer_frame_new_compared (const FlFrame *compared, guint buffer);

/* The first buffer with a wrong cell, or else the first that was compared. */
guint fl_frame_find_worst_buffer (const FlFrame *compared);

/* FALSE for a frame from fl_buffer_frame_new(), of which nothing may be said to match. */
gboolean fl_frame_is_compared (const FlFrame *frame);
