/* For `faultline --stats`: measures the window, and prints a line of JSON each second. Main thread
 * only. */
#pragma once

#include "fl-canvas.h"

typedef struct _FlMeter FlMeter;

FlMeter *fl_meter_new (FlCanvas *canvas);
void fl_meter_free (FlMeter *self);
