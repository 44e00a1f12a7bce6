/* Turns a frame into a case that needs nothing else. Any thread may call these, and the caller
 * owns the tests. */
#pragma once

#include "fl-frame.h"

/* The shown step, with its inputs, its expected outputs and, as recorded, the device's. If the
 * workload does not freeze whole, it is a small sample of the frame's work. */
FlTest *fl_frame_freeze (const FlFrame *self);

/* For a workload's freeze(): the shown step with its results, and names for a built-in kernel. */
FlTest *fl_frame_copy_shown_step (const FlFrame *self);
void fl_frame_name_test (const FlFrame *self, FlTest *test);
