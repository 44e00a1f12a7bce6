/* What one of libclang's cursors tells of the node that is made from it, without its tokens. */
#pragma once

#include "fl-ast.h"

/* libclang does not expose every kind, so the tokens may yet correct this one. */
FlNodeKind fl_cursor_get_node_kind (CXCursor cursor);

/* Returns a new array of the CXCursor that become children. It leaves out an array's size and a
 * type's name, which libclang lists as children of a declaration or a cast. */
GArray *fl_cursor_list_operands (CXCursor cursor, FlNodeKind kind);

/* Whether its type can be an array. If not, an array type stands for a pointer. */
gboolean fl_cursor_may_be_array (CXCursor cursor, FlNodeKind kind);

/* Whether the member of a struct may lie at an address that is not aligned to its type. */
gboolean fl_cursor_is_packed_member (CXCursor member);

/* Gives @node the cursor's value, if that is an integer which clang can work out. */
void fl_cursor_evaluate (CXCursor cursor, FlNodeRecord *node);

/* The same; but a sampler gets the value of the number that it is made from. */
void fl_cursor_evaluate_constant (CXCursor cursor, FlNodeRecord *node);
