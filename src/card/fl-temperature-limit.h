/* The temperature at which a stress test stops. Any thread may call these. */
#pragma once

#include "fl-sensor-reading.h"

/* Of the core, in °C. Cards slow themselves down from about 85, and most are specified up to 95. */
#define FL_DEFAULT_LIMIT_CELSIUS 90
#define FL_LOWEST_LIMIT_CELSIUS 40
#define FL_HIGHEST_LIMIT_CELSIUS 110

/* Whether the reading has a temperature that the limit applies to. */
gboolean fl_temperature_limit_has_sensor (const FlSensorReading *reading);

/* That temperature, or 0. */
int fl_temperature_limit_get_celsius (const FlSensorReading *reading);

/* Fails with FL_ERROR_TOO_HOT if the reading is at the limit. One without a temperature passes. */
gboolean fl_temperature_limit_check (int limit_celsius, const FlSensorReading *reading,
                                     GError **error);
