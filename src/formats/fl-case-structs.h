/* The [struct] sections of a case file. Any thread may call these. */
#pragma once

#include "fl-draft.h"

/* Reads "float3 position at 16". The name is interned. */
gboolean fl_field_parse (const char *text, FlField *field, GError **error);

/* The caller frees the result. */
char *fl_field_format (const FlField *field);

/* Adds a layout to those that the draft declares. @fields are FlField, in any order. */
gboolean fl_draft_declare_struct (FlDraft *draft, const char *name, guint size_bytes,
                                  GArray *fields, GError **error);

/* Renames structs until each has a name of its own that a file can hold. Two programs may mean
 * different things by one name. */
void fl_draft_make_struct_names_unique (FlDraft *draft);
