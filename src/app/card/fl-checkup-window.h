/* Every scenario on one device or on all, as a table. Signal: "opened" (FlCheckupResult). Main
 * thread only. */
#pragma once

#include "fl-checkup.h"
#include "fl-device-list.h"

#include <adwaita.h>

#define FL_TYPE_CHECKUP_WINDOW (fl_checkup_window_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupWindow, fl_checkup_window, FL, CHECKUP_WINDOW, AdwWindow)

/* Starts on @device at once. Closing the window hides it, and stops what is running. */
FlCheckupWindow *fl_checkup_window_new (GtkWindow *parent, const FlDeviceList *list,
                                        FlDeviceInfo *device, double timeout_seconds);

/* Whether the table is complete, and has a row for @device. */
gboolean fl_checkup_window_includes (FlCheckupWindow *self, const FlDeviceInfo *device);
