/* What the tokens of a source tell, even if it does not compile. Macros are not expanded. */
#pragma once

#include "fl-tokens.h"

/* Whether @name is in @text outside comments and strings; or anywhere in it, if the parser gives no
 * answer. That is started only if the text holds @name at all. @options may be NULL. */
gboolean fl_source_mentions (const char *text, const char *name, const FlClcOptions *options);

/* The brace that opens the first body of @function, or the number of tokens. */
guint fl_source_find_body (const FlTokens *tokens, const char *function);
