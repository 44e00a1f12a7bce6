/* The keys of a case file. The reader, the writer and the window's form all go through these.
 * Any thread may call them, and the caller frees the text that they return. */
#pragma once

#include "fl-case-arguments.h"
#include "fl-draft.h"
#include "fl-parameter.h"

/* Indexed by FlUse and FlPlane. */
extern const FlChoice fl_use_choices[];
extern const char *const fl_plane_keys[FL_N_PLANES];

/* In the order of writing, without the planes; each ends with NULL. */
extern const char *const fl_buffer_keys[];
extern const char *const fl_image_keys[];
extern const char *const fl_launch_keys[];

/* A failure changes nothing. The getters return NULL for a key that is at its default. */
gboolean fl_buffer_set_key (FlBuffer *self, const char *key, const char *value, GError **error);
char *fl_buffer_get_key (const FlBuffer *self, const char *key);

/* NULL unless @key names a plane. */
FlRecipe *fl_draft_find_recipe (const FlDraft *self, const FlBuffer *buffer, const char *key);
/* As fl_buffer_set_key(), for the keys of recipes and for struct types too. */
gboolean fl_draft_set_buffer_key (FlDraft *self, FlBuffer *buffer, const char *key,
                                  const char *value, GError **error);

gboolean fl_launch_set_key (FlLaunch *self, const char *key, const char *value, GError **error);
char *fl_launch_get_key (const FlLaunch *self, const char *key);
