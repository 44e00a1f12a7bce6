/* A case often states a buffer in plainer terms than its kernels use: bytes for floats, or numbers
 * for structs. Compared in those terms, rounding and padding would look like faults. */
#pragma once

#include "fl-clc.h"
#include "fl-signature.h"
#include "fl-test.h"

/* Whether fl_test_use_stored_types() is likely to change anything. It asks only libclang, and so
 * spares most cases the build that signatures take. */
gboolean fl_test_may_use_other_types (const FlTest *test, const FlClcOptions *options);

/* Gives such buffers the type on which all kernels agree. No byte of their values changes.
 * @has_twin is set for both of two cases that are compared with each other. */
void fl_test_use_stored_types (FlTest *test, gboolean has_twin, GPtrArray *signatures);
