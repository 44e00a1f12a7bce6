/* The sensors of an NVIDIA card, through the management library that comes with its driver. */
#pragma once

#include "fl-sensor-reading.h"

typedef struct _FlSensorNvml FlSensorNvml;

/* NULL if the library is not installed, or knows no card at @pci_address. It lasts as long as the
 * process. */
FlSensorNvml *fl_sensor_nvml_open (const char *pci_address);

FlSensorReading fl_sensor_nvml_read (FlSensorNvml *self);
