/* The header bar's list of devices. Main thread only. */
#pragma once

#include "fl-devices.h"

#include <adwaita.h>

#define FL_TYPE_DEVICE_CHOOSER (fl_device_chooser_get_type ())
G_DECLARE_FINAL_TYPE (FlDeviceChooser, fl_device_chooser, FL, DEVICE_CHOOSER, AdwBin)

/* Call it once. The widget keeps a reference. */
void fl_device_chooser_set_devices (FlDeviceChooser *self, FlDevices *devices);
