/* Changes all programs of a case, which must not be shared yet. */
#pragma once

#include "fl-case.h"
#include "fl-tokens.h"

/* In every list of options; see fl_code_replace(). */
void fl_case_replace_options (FlCase *work, const char *pattern, const char *replacement);

/* Lines keep their numbers. */
void fl_source_prepend (FlSource *source, const char *prelude);
void fl_case_prepend (FlCase *work, const char *prelude);

/* FALSE only if @name is nowhere in its sources and options, even in a comment. */
gboolean fl_case_may_name (const FlCase *work, const char *name);

/* Makes a built-in function's name a macro for @replacement, whatever the driver has defined it as.
 * What is prepended later still sees the function itself. Returns FALSE, and changes nothing, if
 * the name is nowhere in the case. */
gboolean fl_case_redefine (FlCase *work, const char *name, const char *replacement);

/* Returns new text for that token, or NULL to keep it. */
typedef char *FlReplaceTokenFunc (const FlTokens *tokens, guint index);

/* Waits for the parser, and returns FALSE if that gives no answer. */
gboolean fl_source_replace_tokens (FlSource *source, FlReplaceTokenFunc *replace);
