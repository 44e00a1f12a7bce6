/* Every call that queues a command, apart from launches. */
#pragma once

#include "fl-dispatch.h"

extern const FlHook fl_command_hooks[];
