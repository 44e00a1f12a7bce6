/* Does the work of "clang -E", for which libclang has no call. */
#pragma once

#include "fl-ast.h"

/* Returns the source without comments and skipped branches, and with its own macros expanded.
 * Those of OpenCL C stay, since their values are the driver's affair. Lines keep their numbers.
 * @ast must be parsed with FL_AST_MACROS. The caller frees the text. On failure it returns NULL,
 * and sets @obstacle. */
char *fl_ast_preprocess (const FlAst *ast, FlObstacle *obstacle);
