/* A located defect in words, in the current locale. Any thread may call these, and the caller frees
 * the result. */
#pragma once

#include "fl-defect-location.h"

/* Both give whole sentences. */
char *fl_defect_describe (const FlDefect *self);
char *fl_defect_advise (const FlDefect *self);

/* What follows the word “line”: "7", or "7 (helper.cl)" with a @file; "?" for line 0. */
char *fl_format_line_number (guint line, const char *file);
