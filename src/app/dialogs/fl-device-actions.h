/* The actions that look for devices, connect to another machine, and describe the selected device.
 * Main thread only. */
#pragma once

#include "fl-action-scope.h"

void fl_device_actions_add (FlActionScope *scope);
