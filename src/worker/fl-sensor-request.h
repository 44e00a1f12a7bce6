/* Serves FL_REQUEST_SENSORS, without any OpenCL driver. */
#pragma once

#include "fl-cl-pending.h"

void fl_sensor_request_serve (GVariant *body, FlPending *pending);
