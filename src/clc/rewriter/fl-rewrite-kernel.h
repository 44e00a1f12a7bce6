/* Rewrites the functions that one launch can reach. The kernel gains four arguments: the log, the
 * shadow, the marks and an FlCheckerSettings. If it is watched, those of fl-watch-protocol.h follow
 * them, or with FL_WATCHING_PLAIN stand in their place. */
#pragma once

#include "fl-rewritten-kernel.h"

/* With no @freedoms, it checks itself. Otherwise a run can vary those. The result holds for any
 * launch of that kernel with the same memory objects and samplers. Fails if the source cannot be
 * parsed, or is too large. */
FlRewrittenKernel *fl_rewrite_kernel (const FlCase *work, const FlLaunch *launch,
                                      FlVariations freedoms, FlWatching watching,
                                      const FlClcOptions *options, GError **error);
