/* Rewrites the calls that read and write images. The launch tells their formats and sizes, and with
 * the source its samplers. Where a call may get several, only what holds for all is a fault. */
#pragma once

#include "fl-rewriter.h"

/* @arguments are rewritten already. Returns NULL if the call cannot be checked. */
char *fl_rewrite_image_call (FlRewriter *self, const FlNode *node, FlRole role, GStrv arguments);
