/* A text as libclang cuts it into tokens. Comments are left out. */
#pragma once

#include "fl-clc-protocol.h"
#include "fl-clc.h"

/* It owns nothing. */
typedef struct {
  const char *text;
  const FlToken *items;
  guint count;
} FlTokens;

/* Returns an array of FlToken for any text, which need not compile; or NULL if the parser gave no
 * answer. @options may be NULL. */
GArray *fl_tokens_read (const char *text, const FlClcOptions *options, GError **error);

/* Whether they are in order, and inside the text. */
gboolean fl_tokens_are_valid (const FlTokens *self);

/* The first token that begins at @offset or later, or their number. */
guint fl_tokens_find (const FlTokens *self, guint offset);

/* FALSE for an index past either end. */
gboolean fl_tokens_is (const FlTokens *self, guint index, const char *spelling);

/* Empty for an index past either end. The caller frees it. */
char *fl_tokens_dup_spelling (const FlTokens *self, guint index);

/* The last character of a floating constant, in lower case, such as its suffix; or 0 for any other
 * token. */
char fl_tokens_get_float_ending (const FlTokens *self, guint index);

/* 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0. */
int fl_tokens_get_nesting (const FlTokens *self, guint index);

/* The bracket that closes the one at @index, or the number of tokens. */
guint fl_tokens_find_closing (const FlTokens *self, guint index);

static inline FlTokens
fl_tokens_of (const char *text, GArray *array)
{
  return (FlTokens){ .text = text, .items = (const FlToken *) array->data, .count = array->len };
}
