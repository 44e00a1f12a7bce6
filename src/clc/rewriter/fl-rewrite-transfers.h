/* Rewrites calls of the built-in functions that access memory through a pointer. */
#pragma once

#include "fl-rewriter.h"

/* @arguments are rewritten already. Returns NULL if the call has no pointer that can be checked. */
char *fl_rewrite_transfer (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                           GStrv arguments);
