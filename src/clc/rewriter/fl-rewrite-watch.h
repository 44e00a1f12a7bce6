/* Makes a kernel record the values of one work-item, at the sites of the rewriter's plan. */
#pragma once

#include "fl-rewriter.h"

/* Rewrites the node with checks or leaves it as it is, as the rewriter's FlWatching says, and adds
 * the recording around that. */
FlRewriteFunc fl_rewrite_watched_node;
