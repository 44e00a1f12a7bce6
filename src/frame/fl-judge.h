/* Compares what a run of a case left behind with what it should have. */
#pragma once

#include "fl-executor.h"
#include "fl-frame.h"
#include "fl-outputs.h"

/* Adds a check for each output, input and guard. @test has its expected values, and its case
 * becomes the frame's own. */
void fl_frame_judge (FlFrame *frame, const FlTest *test, const FlReadback *readback, FlPool *pool);
