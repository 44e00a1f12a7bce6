#pragma once

#include "fl-draft.h"
#include "fl-error.h"

/* The case's source with the files that it includes written into it, so that it builds alike in any
 * driver and on any machine. Files that are not found are left to the compiler. Adds the paths of
 * the others to @paths, unless that is NULL. */
char *fl_includes_expand (const FlDraft *draft, GPtrArray *paths, GError **error);
