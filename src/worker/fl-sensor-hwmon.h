/* The sensors that a card's kernel driver offers through Linux's hardware monitoring class, as
 * amdgpu, radeon, nouveau, i915 and xe do. */
#pragma once

#include "fl-sensor-reading.h"

/* The whole card's, and the chip's. */
#define FL_ENERGY_CHANNELS 2

/* What is kept between readings, to turn energy into power. It starts as all zeros. */
typedef struct {
  gint64 counted_us;
  guint64 microjoules[FL_ENERGY_CHANNELS]; /* 0 for a counter that was not read. */
  double watts;                            /* Before that; 0 if it is not known. */
} FlEnergyMeter;

/* @card is the folder of a PCI device. Returns whether that has such sensors at all. */
gboolean fl_sensor_hwmon_read (const char *card, FlEnergyMeter *meter, FlSensorReading *reading);
