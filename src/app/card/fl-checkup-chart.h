/* A device's temperature over a check-up, under a dashed line at the limit. Main thread only. */
#pragma once

#include "fl-checkup-record.h"

#include <gtk/gtk.h>

#define FL_TYPE_CHECKUP_CHART (fl_checkup_chart_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupChart, fl_checkup_chart, FL, CHECKUP_CHART, GtkWidget)

/* Hides the chart if the device has no temperatures. */
void fl_checkup_chart_show (FlCheckupChart *self, const FlCheckupDevice *device, int limit_celsius);
