#include "fl-temperature-limit.h"

#include "fl-error.h"

#include <glib/gi18n.h>

/* Some of AMD's cards for servers tell only their hot spot. */
static FlSensor
choose_sensor (const FlSensorReading *reading)
{
  return fl_sensor_reading_has (reading, FL_SENSOR_TEMPERATURE) ? FL_SENSOR_TEMPERATURE
                                                                : FL_SENSOR_HOT_SPOT;
}

gboolean
fl_temperature_limit_has_sensor (const FlSensorReading *reading)
{
  return fl_sensor_reading_has (reading, choose_sensor (reading));
}

int
fl_temperature_limit_get_celsius (const FlSensorReading *reading)
{
  return reading->values[choose_sensor (reading)];
}

gboolean
fl_temperature_limit_check (int limit_celsius, const FlSensorReading *reading, GError **error)
{
  int celsius = fl_temperature_limit_get_celsius (reading);

  if (!fl_temperature_limit_has_sensor (reading) || celsius < limit_celsius)
    return TRUE;
  return fl_fail (error, FL_ERROR_TOO_HOT,
                  _ ("The test was stopped at %d °C, since its limit is %d °C."), celsius,
                  limit_celsius);
}
