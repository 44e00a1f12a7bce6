/* The arg_in and arg_out lines of a piglit test. Any thread may read them. */
#pragma once

#include "fl-draft.h"

/* Adds one arg_in or arg_out line to a test, whose launch is its first. */
gboolean fl_piglit_read_argument (FlDraft *test, gboolean is_output, const char *text, guint line,
                                  GError **error);

/* The kind of an argument that no line has given yet. */
#define FL_ARGUMENT_MISSING ((FlArgumentKind) -1)
