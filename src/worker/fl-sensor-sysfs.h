/* What the kernel drivers of AMD and Intel tell outside hwmon: clocks, throttling and ECC counts.
 * @card is the folder of a PCI device. */
#pragma once

#include "fl-sensor-reading.h"

/* Call it after the temperatures have been read. */
void fl_sensor_sysfs_read_amd (const char *card, FlSensorReading *reading);

/* Returns whether the card is driven by i915 or xe. */
gboolean fl_sensor_sysfs_read_intel (const char *card, FlSensorReading *reading);
