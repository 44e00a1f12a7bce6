/* The page on which a check-up is set up. Signal: "start". Main thread only. */
#pragma once

#include "fl-checkup.h"
#include "fl-devices.h"

#include <adwaita.h>

#define FL_TYPE_CHECKUP_SETUP (fl_checkup_setup_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupSetup, fl_checkup_setup, FL, CHECKUP_SETUP, AdwBin)

/* Call it once. The page then offers these devices, beginning with the selected one. */
void fl_checkup_setup_set_devices (FlCheckupSetup *self, FlDevices *devices);

/* Sets all but the timeout and the plant. The caller owns the array of devices. */
void fl_checkup_setup_get_options (FlCheckupSetup *self, FlCheckupOptions *options);
