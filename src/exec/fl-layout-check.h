/* Checks the struct layouts that a case states against those of its kernels on a device. Any thread
 * may call these. */
#pragma once

#include "fl-signature.h"

/* The layout that the case gives to that argument's value or buffer, or NULL. */
const FlStruct *fl_argument_get_layout (const FlArgument *argument, const FlCase *work);

/* Fails, naming the struct and the field, unless each number lies where the kernel has one of the
 * same type, and none of the kernel's is left out. Fields may be named and grouped differently. */
gboolean fl_case_check_layouts (const FlCase *work, GPtrArray *signatures, GError **error);
