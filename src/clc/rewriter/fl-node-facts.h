/* Questions about single nodes of the syntax tree, for the rewriter. */
#pragma once

#include "fl-tree.h"

/* Whether it is a scalar or vector that checker-arithmetic.cl has functions for. */
gboolean fl_node_type_is_computed (const FlNodeType *type);

/* The variable that a `for` loop steps; or NULL. */
const FlNode *fl_loop_find_counter (const FlNode *loop);

/* Whether it assigns to the counter of a loop, or declares it, in the head of that loop. */
gboolean fl_node_steps_counter (const FlNode *node);

/* Whether a place lies outside the work-item's private memory. */
gboolean fl_place_is_in_memory (const FlNode *place);

/* Whether all that it is made of is constant, so that it may give the length of an array. */
gboolean fl_node_is_constant (const FlNode *node);

/* These three are interned. Its text on one line, cut short if it is long; the name that it begins
 * with; and the members and lanes that it ends with. */
const char *fl_node_get_text (const FlNode *node, const FlTokens *tokens);
const char *fl_node_get_first_name (const FlNode *node);
const char *fl_place_get_part (const FlNode *place);
