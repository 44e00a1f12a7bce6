/* The keys of a case file that describe programs and their sources. They stand in [case] for the
 * first program, in [program] for others, and in [link] for further sources. Any thread may call
 * these. */
#pragma once

#include "fl-draft.h"

/* Adds a program whose source is still empty. */
gboolean fl_draft_declare_program (FlDraft *draft, const char *name, GError **error);

/* Stores the index of the program of that name. An empty name means the first. */
gboolean fl_draft_find_program (const FlDraft *draft, const char *name, guint *index,
                                GError **error);

/* Adds an empty source to a program, and stores where it is. */
gboolean fl_draft_declare_link (FlDraft *draft, guint program, FlSourceId *id, GError **error);

/* Whether fl_draft_set_source_key() takes @key for that source. */
gboolean fl_is_source_key (FlSourceId id, const char *key);

/* The value of "text" is the source itself. "source" and "spirv" read the file that they name. */
gboolean fl_draft_set_source_key (FlDraft *draft, FlSourceId id, const char *key, const char *value,
                                  GError **error);

/* Reads again every source and SPIR-V module that has a file, except for the main source. */
gboolean fl_draft_reread_other_sources (FlDraft *draft, GError **error);

/* Gives each program after the first a name of its own that a file can hold. */
void fl_draft_make_program_names_unique (FlDraft *draft);

/* Fails if the sources and SPIR-V modules together are larger than FL_MAX_SOURCE_BYTES. */
gboolean fl_case_check_source_size (const FlCase *work, GError **error);
