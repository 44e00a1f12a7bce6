/* The one device that a worker opens, with its context and queues. They last until it ends. */
#pragma once

#include "fl-cl-pending.h"

typedef struct {
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  cl_command_queue read_queue; /* NULL until the device is open. */

  /* With memory of its own, a device can send one buffer to the host while it computes the next.
   * Others gain nothing by it, and get one request at a time. So does OpenCL 1.1, which lacks the
   * barrier that orders the two queues. */
  gboolean discrete;
  gboolean predates_1_2;
  gboolean simulated;
} FlClDevice;

extern FlClDevice fl_cl_device;

/* Serves FL_REQUEST_OPEN. */
void fl_cl_device_open (GVariant *body, FlPending *pending);
