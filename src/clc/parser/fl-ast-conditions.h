/* Answers FL_CLC_CONDITIONS. */
#pragma once

#include "fl-ast.h"

/* The variant is floating. */
GVariant *fl_ast_describe_conditions (const FlAst *ast);
