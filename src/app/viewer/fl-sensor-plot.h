/* The sensors of a timeline as lines, on the same axis as its bars. Main thread only. */
#pragma once

#include "fl-history.h"

#include <adwaita.h>

#define FL_TYPE_SENSOR_PLOT (fl_sensor_plot_get_type ())
G_DECLARE_FINAL_TYPE (FlSensorPlot, fl_sensor_plot, FL, SENSOR_PLOT, GtkWidget)

/* Copies the readings. Returns whether there is anything to plot. */
gboolean fl_sensor_plot_update (FlSensorPlot *self, const FlTimeline *timeline);

/* Markup with the values of @reading, each in the colour of its line. The caller owns it. */
char *fl_sensor_plot_format_key (FlSensorPlot *self, const FlSensorReading *reading);
