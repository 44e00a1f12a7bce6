/* Rewrites barriers, and the conditions and returns on which it depends who meets them. */
#pragma once

#include "fl-rewriter.h"

/* For barrier() and wait_group_events(). @arguments are rewritten already. */
char *fl_rewrite_barrier (FlRewriter *self, const FlNode *call, FlRole role, GStrv arguments);

/* @text is the rewritten condition of a branch or a loop. */
char *fl_rewrite_condition (FlRewriter *self, const FlNode *condition, const char *text);

/* What a work-item must do before it leaves the kernel. The text is static. */
const char *fl_rewrite_kernel_end (const FlRewriter *self);

FlRewriteFunc fl_rewrite_jump;
