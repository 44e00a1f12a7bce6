/* Answers FL_CLC_PRINTF. */
#pragma once

#include "fl-ast.h"

/* Returns a floating FL_CLC_PRINTF_TYPE. */
GVariant *fl_ast_describe_printf (const FlAst *ast);
