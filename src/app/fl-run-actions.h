/* The actions that start, pause, step and stop the run. Main thread only. */
#pragma once

#include "fl-action-scope.h"

void fl_run_actions_add (FlActionScope *scope);
