/* OpenCL's built-in functions in a dry run: those that give ids, access memory or make indexes. */
#pragma once

#include "fl-dry-state.h"

/* There is one of @arguments for each child of @call. */
FlDryValue fl_dry_call_built_in (FlDryState *self, const FlNode *call, const FlDryValue *arguments);
