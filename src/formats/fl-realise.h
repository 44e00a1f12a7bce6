/* From a draft to what runs. These read the files that the draft names; any thread may call them.
 * The caller owns what they return. */
#pragma once

#include "fl-draft.h"

/* The case with its includes written in and its buffers still empty: enough to build it. */
FlCase *fl_draft_get_outline (const FlDraft *self, GError **error);

/* A copy that needs no other file: its includes are written in and each recipe has its values. It
 * is checked as far as that needs no device. */
FlDraft *fl_draft_resolve (const FlDraft *self, GError **error);

/* The case that the draft describes, with the results that the draft gives. */
FlTest *fl_draft_realise (const FlDraft *self, GError **error);

/* Adds to @paths, which frees them, the path of every file that the draft names or includes. */
void fl_draft_list_files (const FlDraft *self, GPtrArray *paths);
