/* The burn as a frame source. */
#pragma once

#include "fl-frame-source.h"

/* The start() of the workload. */
FlFrameSource *fl_burn_source_new (const FlRunOptions *options, const FlDeviceInfo *device,
                                   const FlWaitOptions *wait, GError **error);
