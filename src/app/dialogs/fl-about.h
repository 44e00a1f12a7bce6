/* The About window, with the facts that a bug report about Faultline needs. Main thread only. */
#pragma once

#include "fl-device-list.h"

#include <gtk/gtk.h>

#define FL_APPLICATION_ID "org.faultline.Faultline"

/* @devices may be NULL. */
void fl_about_present (GtkWindow *parent, const FlDeviceList *devices);
