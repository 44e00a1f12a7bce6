/* Reads what a driver says about a program's kernels. It leaves typedefs and structs unresolved. */
#pragma once

#include "fl-signature.h"

/* Adds a signature for each kernel in @kernels, which has FL_KERNELS_TYPE. Any thread may call it.
 */
void fl_signatures_add_from_driver (GPtrArray *signatures, guint program, GVariant *kernels);
