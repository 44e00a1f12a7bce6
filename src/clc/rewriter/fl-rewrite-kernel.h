/* Rewrites the functions that one launch can reach. The kernel gains four arguments: the log, the
 * shadow, the marks and an FlCheckerSettings. */
#pragma once

#include "fl-rewritten-kernel.h"

/* With no @freedoms, it checks itself. Otherwise a run can vary those. The result holds for any
 * launch of that kernel with the same memory objects and samplers. Fails if the source cannot be
 * parsed, or is too large. */
FlRewrittenKernel *fl_rewrite_kernel (const FlCase *work, const FlLaunch *launch,
                                      FlVariations freedoms, const FlClcOptions *options,
                                      GError **error);
