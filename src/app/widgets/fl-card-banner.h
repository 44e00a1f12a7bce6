/* Says that a graphics card is not being tested, while the selected device might be taken for it.
 * It is hidden otherwise. Main thread only. */
#pragma once

#include "fl-devices.h"

#include <adwaita.h>

#define FL_TYPE_CARD_BANNER (fl_card_banner_get_type ())
G_DECLARE_FINAL_TYPE (FlCardBanner, fl_card_banner, FL, CARD_BANNER, AdwBin)

/* Call it once. Takes a reference to @devices. */
void fl_card_banner_set_devices (FlCardBanner *self, FlDevices *devices);
