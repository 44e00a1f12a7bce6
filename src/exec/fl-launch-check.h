/* Says in words what a driver would refuse with a number, or not at all. Any thread may call these
 * functions, which keep nothing. */
#pragma once

#include "fl-device-info.h"
#include "fl-signature.h"

/* What can be told without building it. */
gboolean fl_case_check_needs (const FlCase *work, const FlDeviceInfo *device, GError **error);

gboolean fl_case_check_launches (const FlCase *work, GPtrArray *signatures,
                                 const FlDeviceInfo *device, GError **error);

/* For a launch that the driver has refused. Some state a lower limit than they keep to. */
gboolean fl_case_check_kernel_limits (const FlCase *work, GPtrArray *signatures, GError **error);
