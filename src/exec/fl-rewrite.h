/* Searching and changing the text of all programs of a case, which must not be shared yet. */
#pragma once

#include "fl-case.h"

/* In every source, or in every list of options; see fl_code_replace(). */
void fl_case_replace_code (FlCase *work, const char *pattern, const char *replacement);
void fl_case_replace_options (FlCase *work, const char *pattern, const char *replacement);

/* To every source. Lines keep their numbers. */
void fl_case_prepend (FlCase *work, const char *prelude);

/* Renames calls of the functions that @names matches; \1 in @replacement is the pattern's first
 * group. A macro of the same name would not do, since drivers define such macros themselves.
 * Returns whether there was any. */
gboolean fl_case_rename_calls (FlCase *work, const char *names, const char *replacement);

/* Whether the pattern matches outside comments. */
gboolean fl_case_mentions (const FlCase *work, const char *pattern);
