/* The inspector's readings of the card's sensors. It is hidden for a run that has none. Main thread
 * only. */
#pragma once

#include "fl-run-state.h"

#include <adwaita.h>

#define FL_TYPE_SENSOR_PANEL (fl_sensor_panel_get_type ())
G_DECLARE_FINAL_TYPE (FlSensorPanel, fl_sensor_panel, FL, SENSOR_PANEL, AdwBin)

/* The panel follows @run for as long as both exist. */
GtkWidget *fl_sensor_panel_new (FlRunState *run);
