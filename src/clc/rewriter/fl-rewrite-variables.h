/* Gives a stand-in, which runs can vary, to each private variable that may be used without a value,
 * and to the result of a function that ends without returning one. */
#pragma once

#include "fl-rewriter.h"

FlRewriteFunc fl_rewrite_declaration;
FlRewriteFunc fl_rewrite_label;
FlRewriteFunc fl_rewrite_function_body;
