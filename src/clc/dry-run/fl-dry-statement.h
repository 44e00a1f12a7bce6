/* Statements and functions in a dry run. */
#pragma once

#include "fl-dry-state.h"

/* There is one of @arguments for each parameter. Returns the function's result. */
FlDryValue fl_dry_call_function (FlDryState *self, const FlNode *function,
                                 const FlDryValue *arguments);

void fl_dry_declare (FlDryState *self, const FlNode *variable);
