/* Rewrites expressions that stand for a place in memory, and what reads or assigns to one. */
#pragma once

#include "fl-rewriter.h"

gboolean fl_node_is_place (const FlNode *node);

/* The place itself, for taking its address. */
FlRewriteFunc fl_rewrite_place;

/* The value at the place. */
FlRewriteFunc fl_rewrite_load;

/* For an assignment of any kind, ++ and --. */
FlRewriteFunc fl_rewrite_assignment;

/* Returns @text, which is any node's, with a check if it is the index of an inner array. */
char *fl_rewrite_index (FlRewriter *self, const FlNode *index, const char *text);
