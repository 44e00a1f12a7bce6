/* Writes the files that a source includes into it, so that it builds alike in any driver and on any
 * machine. Files that are not found are left to the compiler. Any thread may call these. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"

/* Returns a copy of the draft's outline with every source expanded. Adds the paths of the included
 * files to @paths, unless that is NULL. */
FlCase *fl_includes_expand_all (const FlDraft *draft, GPtrArray *paths, GError **error);

/* For a source that is built with @options in @folder. @headers may be NULL; it maps the names of
 * includes that are no files to their texts, as for clCompileProgram. */
char *fl_includes_expand_source (const FlSource *source, const char *options, const char *folder,
                                 GHashTable *headers, GError **error);
