/* Constants, swizzles and binary operators in a dry run, on values that are already worked out. */
#pragma once

#include "fl-dry-state.h"

/* The tree has the values of whole numbers only, so others are read from the text. */
FlDryValue fl_dry_read_constant (const FlDryState *self, const FlNode *node);

/* The lane that is the @index-th of a swizzle; FL_DRY_LANES or more if it is not followed. */
guint fl_swizzle_find_lane (const FlNode *swizzle, guint index);
FlDryValue fl_dry_take_lanes (const FlDryValue *vector, const FlNode *swizzle);

/* @node is a binary operator or a compound assignment. */
FlDryValue fl_dry_apply (FlDryState *self, const FlNode *node, const FlDryValue *left,
                         const FlDryValue *right);
