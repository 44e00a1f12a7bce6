/* Runs a program under capture, and opens the saved launches in its parent. Main thread only. */
#pragma once

#include "fl-device-list.h"

#include <adwaita.h>

#define FL_TYPE_CAPTURE_WINDOW (fl_capture_window_get_type ())
G_DECLARE_FINAL_TYPE (FlCaptureWindow, fl_capture_window, FL, CAPTURE_WINDOW, AdwWindow)

void fl_capture_window_present (GtkWindow *parent, FlDeviceList *devices, double timeout_seconds);
