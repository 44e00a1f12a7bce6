/* Runs a scenario's steps on a device, and checks each against the scenario's reference. */
#pragma once

#include "fl-frame-source.h"

/* As FlWorkloadFuncs.start. */
FlFrameSource *fl_scenario_source_new (const FlRunOptions *options, const FlDeviceInfo *device,
                                       const FlWaitOptions *wait, GError **error);
