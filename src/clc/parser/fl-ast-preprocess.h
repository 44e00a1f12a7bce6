/* Does the work of "clang -E", for which libclang has no call. */
#pragma once

#include "fl-ast.h"

/* Returns the source without comments and skipped branches, and with its own macros expanded.
 * Those of OpenCL C stay, since their values are the driver's affair. Lines keep their numbers.
 * @ast must be parsed with FL_AST_MACROS. On failure it returns NULL, and sets @obstacle to the
 * reason in English. The caller frees either. */
char *fl_ast_preprocess (const FlAst *ast, char **obstacle);

/* Returns a header that makes functions of those as_TYPE that @source uses. Otherwise they are
 * macros, inside which no text could be changed. The caller frees it. */
char *fl_ast_declare_reinterpretations (const char *source, gboolean has_double);
