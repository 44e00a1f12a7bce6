/* What a person calls a device. Reports and JSON keep the name that its driver gives. */
#pragma once

#include "fl-device-info.h"

/* "GeForce RTX 4090"; or for a processor, which several drivers may offer, "Intel Xeon (PoCL)". */
char *fl_device_get_short_name (const FlDeviceInfo *device);
