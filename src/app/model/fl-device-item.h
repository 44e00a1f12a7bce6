/* One device in the list of FlDevices. Main thread only.
 *
 * Property: "selected". */
#pragma once

#include "fl-device-info.h"

#include <glib-object.h>

#define FL_TYPE_DEVICE_ITEM (fl_device_item_get_type ())
G_DECLARE_FINAL_TYPE (FlDeviceItem, fl_device_item, FL, DEVICE_ITEM, GObject)

/* Takes a reference to @info. */
FlDeviceItem *fl_device_item_new (FlDeviceInfo *info);

/* The item owns the result. */
FlDeviceInfo *fl_device_item_get_info (FlDeviceItem *self);

/* For FlDevices, which keeps at most one item selected. */
void fl_device_item_set_selected (FlDeviceItem *self, gboolean selected);
