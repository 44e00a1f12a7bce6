/* The calls through which a program learns that its commands are complete. */
#pragma once

#include "fl-dispatch.h"

extern const FlHook fl_event_hooks[];
