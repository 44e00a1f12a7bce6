/* What OpenCL leaves open to one device, given a case's code and build options. Any thread. */
#pragma once

#include "fl-checked-case.h"
#include "fl-device-info.h"
#include "fl-kernel-facts.h"

FlVariations fl_list_permitted_freedoms (const FlCase *work, const FlDeviceInfo *device,
                                         const FlKernelFacts *facts);
