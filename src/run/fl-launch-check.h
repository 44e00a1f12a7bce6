/* Says in words what a driver would refuse with a number, or not at all. */
#pragma once

#include "fl-device-info.h"
#include "fl-signature.h"

/* What can be told without building it. */
gboolean fl_case_check_needs (const FlCase *work, const FlDeviceInfo *device, GError **error);

gboolean fl_case_check_launches (const FlCase *work, GPtrArray *signatures,
                                 const FlDeviceInfo *device, GError **error);
