/* A source as the pieces that can be taken out of it one by one: its declarations at program scope,
 * and its macros. */
#pragma once

#include "fl-tokens.h"

/* It counts among the used words. */
#define FL_PASTING_OPERATOR "##"

/* It owns its arrays, which hold strings. The syntax tree tells the uses of a function. A word is a
 * macro, a type, an enumerator or a variable, and any token that is spelled like it counts as a
 * use: the tree leaves some out, such as those of a sampler. */
typedef struct {
  GPtrArray *declared_functions;
  GPtrArray *declared_words;
  GPtrArray *used_functions;
  GPtrArray *used_words;
  gboolean is_kept; /* For the caller to set. */
} FlPiece;

/* It owns all but the text. */
typedef struct {
  GVariant *answer;
  FlTokens tokens;
  GPtrArray *pieces; /* FlPiece */

  /* For each token. It is NULL in a branch of #if that is skipped, and in the directives that
   * choose branches or number lines. */
  FlPiece **owners;

  GVariant *places; /* See FL_CLC_OUTLINE. */
} FlOutline;

/* NULL if the source has an error or includes a file. @source must outlive the result. */
FlOutline *fl_outline_read (const FlProgram *program, const FlSource *source,
                            const FlClcOptions *options);
void fl_outline_free (FlOutline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlOutline, fl_outline_free)
