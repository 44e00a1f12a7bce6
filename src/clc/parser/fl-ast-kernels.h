/* Answers FL_CLC_KERNELS. */
#pragma once

#include "fl-ast.h"

/* Returns a floating FL_CLC_KERNELS_TYPE. */
GVariant *fl_ast_describe_kernels (const FlAst *ast);
