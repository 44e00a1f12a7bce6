/* A user's case as a workload: it runs the draft in its options. Any thread may call this. */
#pragma once

#include "fl-case-frame.h"

extern const FlWorkload fl_case_workload;

/* A frame that shows one run of @test, which has an output and its expected values. The caller
 * owns it. */
FlFrame *fl_case_frame_new (const FlTest *test, const FlReadback *readback, FlDeviceInfo *device,
                            FlPool *pool);
