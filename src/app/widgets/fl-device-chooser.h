/* The header bar's list of devices. Signal: "chosen" (index). */
#pragma once

#include "fl-device-list.h"

#include <adwaita.h>

#define FL_TYPE_DEVICE_CHOOSER (fl_device_chooser_get_type ())
G_DECLARE_FINAL_TYPE (FlDeviceChooser, fl_device_chooser, FL, DEVICE_CHOOSER, AdwBin)

/* @current is one of the list's devices, or NULL. */
void fl_device_chooser_show (FlDeviceChooser *self, const FlDeviceList *list,
                             const FlDeviceInfo *current);
