/* Hands each statement and expression to the part of the rewriter that knows it. */
#pragma once

#include "fl-rewriter.h"

FlRewriteFunc fl_rewrite_node;

/* A function of the program's own is also passed the work-item's state. */
FlRewriteFunc fl_rewrite_call;
