/* What the window remembers from one start to the next. Main thread only. */
#pragma once

#include "fl-workspace.h"

/* The caller owns the result. NULL if the schema is not installed; nothing is remembered then. */
GSettings *fl_preferences_open (void);

/* Stores the view, the scenario and the device, once there is a device. */
void fl_preferences_remember (GSettings *settings, FlWorkspace *workspace);

void fl_preferences_add_recent_file (GSettings *settings, const char *path);
