/* A launch as the body of FL_REQUEST_LAUNCH. Any thread may call this. */
#pragma once

#include "fl-launch.h"

/* @program is the worker's number for the launch's program. The result is floating. */
GVariant *fl_launch_to_request (const FlLaunch *launch, guint program);
