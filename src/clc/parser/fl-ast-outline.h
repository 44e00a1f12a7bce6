/* Answers FL_CLC_OUTLINE. */
#pragma once

#include "fl-ast.h"

/* Returns a floating FL_CLC_OUTLINE_TYPE. @ast must be parsed with FL_AST_MACROS_AND_BODIES. */
GVariant *fl_ast_describe_outline (const FlAst *ast);
