/* The files that a case names: beside it on disk, or with it in an archive. Any thread may call
 * these, and the caller owns what they return unless it is const. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"

/* Where @name would be on disk; NULL for a case that has no folder. */
char *fl_beside_find (const FlDraft *draft, const char *name);

/* The reverse: what a case in @folder calls the file at the absolute @path. */
const char *fl_beside_name (const char *folder, const char *path);

/* Whether both paths lead to one existing file, through whatever links. Either may be NULL. */
gboolean fl_paths_are_same_file (const char *one, const char *other);

GBytes *fl_beside_read (const FlDraft *draft, const char *name, gsize limit_bytes, GError **error);

/* Makes that file one of the case's sources; the second, its main one. */
gboolean fl_beside_read_source_at (FlDraft *draft, FlSourceId id, const char *name, GError **error);
gboolean fl_beside_read_source (FlDraft *draft, const char *name, GError **error);
