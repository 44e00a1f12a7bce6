/* The calls that launch a kernel. */
#pragma once

#include "fl-dispatch.h"

extern const FlHook fl_launch_hooks[];
