/* Everything that a driver says about a device. Main thread only. */
#pragma once

#include "fl-device-info.h"

#include <adwaita.h>

#define FL_TYPE_DEVICE_WINDOW (fl_device_window_get_type ())
G_DECLARE_FINAL_TYPE (FlDeviceWindow, fl_device_window, FL, DEVICE_WINDOW, AdwWindow)

void fl_device_window_present (GtkWindow *parent, const FlDeviceInfo *device);
