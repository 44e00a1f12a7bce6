/* A draft is what a person edits and saves: a case in outline, with recipes for its values, its
 * comments, and the paths of its files. fl_draft_realise() makes from it what runs.
 *
 * A draft that is shared between threads is never changed; an edit is made in a copy. */
#pragma once

#include "fl-data-extent.h"
#include "fl-test.h"

/* The sets of values that a draft can give for a buffer. */
typedef enum {
  FL_PLANE_CONTENTS,
  FL_PLANE_EXPECTED,
  FL_PLANE_RECORDED,
  FL_PLANE_PERMITTED,
  FL_N_PLANES = FL_PLANE_PERMITTED + 2,
} FlPlane;

/* With neither text nor values, the plane is not given. */
typedef struct {
  char *text;     /* Such as "ramp 0 1"; see fl-recipe.h. */
  GBytes *values; /* Given as they are, or made from the text. */
  guint line;
} FlRecipe;

/* What the draft says of one buffer, beside its type and shape. */
typedef struct {
  FlRecipe recipes[FL_N_PLANES];
  guint line;
} FlBufferDraft;

#define FL_MAX_STRUCTS 1024

/* One source of a case, or its SPIR-V module. */
typedef struct {
  guint program;
  guint index; /* Among the program's sources. */
} FlSourceId;

#define FL_MAIN_SOURCE ((FlSourceId){ .program = 0, .index = 0 })

/* It owns all its fields, and those that are not arrays or @work may be NULL. */
typedef struct {
  /* The outline. Its includes are not expanded, and its buffers have no contents and may lack a
   * type or a shape. Add and remove buffers through the draft. */
  FlCase *work;
  GArray *buffers;    /* FlBufferDraft, indexed like the outline's. */
  GPtrArray *structs; /* The FlStruct that its file declares, whether or not they are used. */

  /* The names, as --set spells them, of the values that Faultline made up and that nobody has set
   * since: "global", "count", "in.shape". */
  GPtrArray *guessed;
  gboolean follows_kernel; /* Its launch was made up, and is made anew when the kernel changes. */
  FlExtent extent;         /* That its guesses were last fitted to. */
  char *fitted_to;         /* A digest of the source and the values at that time. */

  /* What it is compared with, where it has no expected values. */
  char *reference_path;   /* A second case; the path is absolute. */
  char *reference_device; /* As for --device. It is only ever looked up among listed devices. */
  gboolean is_twin;       /* It was opened as the second case of another. */

  char *path;              /* Of its file, or a mere name. */
  char *source_path;       /* If the main source is the whole of a file. */
  GHashTable *other_paths; /* Of other sources and modules; see fl_draft_get_source_path(). */
  char *folder;            /* Where the files that it names are; or else they are in the next. */
  GHashTable *bundled;     /* Name → GBytes. */
  GHashTable *comments;    /* "section/key" → the lines above it, which are written back. */
} FlDraft;

/* Builds the draft's programs, and returns an FlSignature for each kernel. */
typedef GPtrArray *(*FlInspectFunc) (const FlDraft *draft, gpointer data, GError **error);

FlDraft *fl_draft_new (const char *source);
/* An empty draft that knows where the file at @path is. */
FlDraft *fl_draft_new_for_file (const char *path);
/* With the test's values as they are, and no recipes. */
FlDraft *fl_draft_new_from_test (const FlTest *test);
FlDraft *fl_draft_copy (const FlDraft *self);
FlDraft *fl_draft_ref (FlDraft *self);
void fl_draft_unref (FlDraft *self);

/* An empty array that owns its drafts. */
GPtrArray *fl_drafts_new (void);

/* The draft owns the result. A type of no channels and a width of 0 are not known yet. */
FlBuffer *fl_draft_add_buffer (FlDraft *self, const char *name, FlType type, guint width,
                               guint height);
void fl_draft_drop_unused_buffers (FlDraft *self);

/* @buffer is one of the outline's. */
FlBufferDraft *fl_draft_get_buffer (const FlDraft *self, const FlBuffer *buffer);

static inline FlRecipe *
fl_draft_get_recipe (const FlDraft *self, const FlBuffer *buffer, FlPlane plane)
{
  return &fl_draft_get_buffer (self, buffer)->recipes[plane];
}

static inline FlSource *
fl_draft_get_source (const FlDraft *self, FlSourceId id)
{
  return fl_program_source (fl_case_program (self->work, id.program), id.index);
}

/* The file that a source or a SPIR-V module is the whole of, or NULL. The draft owns it. */
const char *fl_draft_get_source_path (const FlDraft *self, FlSourceId id);
void fl_draft_set_source_path (FlDraft *self, FlSourceId id, const char *path);

/* Every FlStruct that is declared or used, once. The caller owns the array. */
GPtrArray *fl_draft_list_structs (const FlDraft *self);
/* The first of those with that name. */
const FlStruct *fl_draft_find_struct (const FlDraft *self, const char *name, GError **error);

/* These take @name alone, or with a @key as "NAME.KEY". */
gboolean fl_draft_is_guessed (const FlDraft *self, const char *name, const char *key);
void fl_draft_set_guessed (FlDraft *self, const char *name, const char *key, gboolean guessed);
/* A copy of the names, for g_strfreev(). A NULL @self has none. */
GStrv fl_draft_list_guesses (const FlDraft *self);
/* Marks the names in @text, which has spaces between them. */
void fl_draft_read_guesses (FlDraft *self, const char *text);
/* Marks what @other, which may be NULL, has marked. */
void fl_draft_take_guesses (FlDraft *self, const FlDraft *other);
/* Both @name and all its keys. */
void fl_draft_forget_guesses (FlDraft *self, const char *name);

/* Copies @text, which may be NULL, and drops the values. */
void fl_recipe_set_text (FlRecipe *self, const char *text);

/* Its title, or else the name of its file. */
char *fl_draft_get_name (const FlDraft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDraft, fl_draft_unref)
