/* Some libraries pass every matrix as uchar * and cast it in the kernel. Compared as bytes, a float
 * that is rounded otherwise would look like a fault. */
#pragma once

#include "fl-clc.h"
#include "fl-signature.h"
#include "fl-test.h"

/* Whether fl_test_use_stored_types() is likely to change anything. It asks only libclang, and so
 * spares most cases the build that signatures take. */
gboolean fl_test_may_store_floats (const FlTest *test, gboolean has_twin,
                                   const FlClcOptions *options);

/* Gives each output of plain bytes the floating-point type that all kernels store in it. No byte of
 * its values changes. @has_twin is set for both of two cases that are compared with each other. */
void fl_test_use_stored_types (FlTest *test, gboolean has_twin, GPtrArray *signatures);
