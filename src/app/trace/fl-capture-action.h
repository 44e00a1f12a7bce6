/* The action that opens the window for capturing from a program. Main thread only. */
#pragma once

#include "fl-action-scope.h"

void fl_capture_action_add (FlActionScope *scope);
