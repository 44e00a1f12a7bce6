/* Functions of extensions, which a program gets by their names and which no loader sees. */
#pragma once

#include "fl-dispatch.h"

extern const FlHook fl_extension_hooks[];
