/* The devices of this machine and of a remote one, and which of them is selected. The search runs
 * on a thread of its own; the object belongs to the main thread.
 *
 * Properties:
 *   "selected"   an FlDeviceItem or NULL; during a search it is still the earlier one
 *   "ready"      a device is selected, and no search is running
 *   "searching"
 *   "listed"     a search has ended at least once
 *   "problems"   a line for each driver that offered no device; may be empty
 *
 * Signals:
 *   "found" (GError or NULL: why no device could be selected) when a search has ended
 *   "chosen" when the user has selected another device */
#pragma once

#include "fl-device-item.h"
#include "fl-device-list.h"

#include <gio/gio.h>

#define FL_TYPE_DEVICES (fl_devices_get_type ())
G_DECLARE_FINAL_TYPE (FlDevices, fl_devices, FL, DEVICES, GObject)

/* The next search selects the device that matches @query, or without one the device whose id is
 * @last_id if it is still there, or else the best. Either may be NULL. */
void fl_devices_prefer (FlDevices *self, const char *query, const char *last_id);

/* The destination for ssh whose devices are listed too, or NULL. Setting it forgets the query. */
void fl_devices_set_remote (FlDevices *self, const char *remote);
const char *fl_devices_get_remote (FlDevices *self);

/* Returns at once. Does nothing while a search is running. */
void fl_devices_search (FlDevices *self, double timeout_seconds);
gboolean fl_devices_is_searching (FlDevices *self);
/* For closing: a search that is running never reports. */
void fl_devices_cancel_search (FlDevices *self);

/* @self owns the results of these four. */
GListModel *fl_devices_get_items (FlDevices *self);
/* NULL until a search has ended. */
FlDeviceList *fl_devices_get_list (FlDevices *self);
FlDeviceItem *fl_devices_get_selected (FlDevices *self);
/* The device to run on; NULL unless "ready". */
FlDeviceInfo *fl_devices_get_device (FlDevices *self);

/* @device may be NULL, or come from an earlier search. */
void fl_devices_select (FlDevices *self, FlDeviceInfo *device);
/* Selects an item on the user's behalf. Ignored during a search. */
void fl_devices_choose (FlDevices *self, guint position);
