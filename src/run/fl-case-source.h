/* Runs a case with launches of its own. Each frame is one run: from the same inputs, or, where
 * outputs are fed back, from the device's own last state. */
#pragma once

#include "fl-frame-source.h"

/* As FlWorkloadFuncs.start. */
FlFrameSource *fl_case_source_new (const FlRunOptions *options, const FlDeviceInfo *device,
                                   const FlWaitOptions *wait, GError **error);
