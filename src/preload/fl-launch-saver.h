/* Saves one launch as a case of plain bytes. Faultline adds names and types afterwards. */
#pragma once

#include "fl-launch.h"
#include "fl-objects.h"

typedef struct {
  cl_command_queue queue;
  cl_kernel kernel;
  FlLaunch shape; /* Only its kernel's name and its sizes. */
  cl_uint n_waits;
  const cl_event *waits;
  guint64 number;
} FlQueuedLaunch;

typedef struct _FlLaunchSaver FlLaunchSaver;

/* Waits for what the launch waits for, and writes the case. NULL, with an event, if it cannot. */
FlLaunchSaver *fl_launch_saver_begin (const FlQueuedLaunch *launch);
/* Waits for @launched, unless that is NULL; adds the outputs; and frees the saver. */
void fl_launch_saver_end (FlLaunchSaver *self, cl_event launched);
