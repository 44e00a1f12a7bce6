/* Answers FL_CLC_TREE. */
#pragma once

#include "fl-ast.h"

/* Returns a floating FL_CLC_TREE_TYPE. @ast must be parsed with FL_AST_MACROS. */
GVariant *fl_ast_describe_tree (const FlAst *ast);
