/* Hands each statement and expression to the part of the rewriter that knows it. */
#pragma once

#include "fl-rewriter.h"

FlRewriteFunc fl_rewrite_node;
