/* The program tests of piglit, Mesa's test suite. Any thread may read or write one, and the
 * caller owns the results. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"
#include "fl-signature.h"

/* Whether OpenCL C source has a test's configuration in a comment. */
gboolean fl_piglit_is_in (const char *source);

/* A draft for each test; each begins as a copy of @blank, whose path is set. Its folder is NULL
 * for text that is in no file. */
GPtrArray *fl_piglit_parse (const FlDraft *blank, const char *text, FlInspectFunc inspect,
                            gpointer data, GError **error);

/* For a whole case with one launch and expected values. NULL if the format cannot
 * hold it. */
char *fl_piglit_format (const FlTest *test);
