/* Compares what a run of a case left behind with what it should have. */
#pragma once

#include "fl-executor.h"
#include "fl-frame.h"
#include "fl-outputs.h"

/* Adds a check for each output, input and guard. @work has its expected values, and becomes the
 * frame's own. */
void fl_frame_judge (FlFrame *frame, FlCase *work, const FlReadback *readback, FlPool *pool);
