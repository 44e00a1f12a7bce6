/* The whole-card memory test as a source of frames. Its cells are 32-bit words. */
#pragma once

#include "fl-frame-source.h"

/* As FlWorkloadFuncs.start. */
FlFrameSource *fl_memtest_new (const FlRunOptions *options, const FlDeviceInfo *device,
                               const FlWaitOptions *wait, GError **error);
