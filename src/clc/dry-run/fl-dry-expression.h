/* Expressions in a dry run. */
#pragma once

#include "fl-dry-state.h"

FlDryValue fl_dry_evaluate (FlDryState *self, const FlNode *expression);

/* Evaluates @condition as true, false or either, in the first lane. */
FlDryValue fl_dry_test (FlDryState *self, const FlNode *condition);

/* Narrows the variables that @condition compares, to the values for which it has that @outcome. */
void fl_dry_assume (FlDryState *self, const FlNode *condition, gboolean outcome);
