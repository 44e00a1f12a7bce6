/* Gives a value to each private variable that is declared without one, so that runs can vary it. */
#pragma once

#include "fl-rewriter.h"

FlRewriteFunc fl_rewrite_declaration;
FlRewriteFunc fl_rewrite_variable;
