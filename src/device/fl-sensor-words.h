/* Sensor readings in words. Any thread may call these, and the caller owns the texts that are not
 * const. Each is NULL where there is nothing to say. */
#pragma once

#include "fl-sensor-summary.h"

/* "71 °C" */
char *fl_sensor_format (FlSensor sensor, int value);

/* "71 °C, hot spot 84 °C, 312 W, 1,980 MHz" */
char *fl_sensor_reading_describe (const FlSensorReading *self);

/* For a narrow place: "71 °C, 312 W" */
char *fl_sensor_reading_describe_briefly (const FlSensorReading *self);

/* Sentences on what @reasons, which are FlThrottling, mean for the card's owner. */
char *fl_throttling_explain (int reasons);

/* "Highest readings: 83 °C, 699 W of 700 W, 1,980 MHz." */
char *fl_sensor_summary_describe_peak (const FlSensorSummary *self);

/* Likewise. */
char *fl_sensor_summary_describe_last (const FlSensorSummary *self);
char *fl_sensor_summary_describe_first_error (const FlSensorSummary *self);

/* Sentences on the ECC errors that are new. */
char *fl_sensor_summary_describe_ecc (const FlSensorSummary *self);

/* The peak, the first error, the throttling and the new ECC errors, on a line each, with no newline
 * at the end. */
char *fl_sensor_summary_describe (const FlSensorSummary *self);
