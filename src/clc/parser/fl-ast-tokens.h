/* Cuts a source into tokens, and answers FL_CLC_TOKENS. */
#pragma once

#include "fl-ast.h"
#include "fl-tokens.h"

/* Returns a new array of FlToken. */
GArray *fl_ast_list_tokens (const FlAst *ast);

/* Both return a floating FL_CLC_TOKENS_TYPE. */
GVariant *fl_ast_write_tokens (GArray *tokens);
GVariant *fl_ast_describe_tokens (const FlAst *ast);
