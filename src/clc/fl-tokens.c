#include "fl-tokens.h"

#include <glib/gi18n.h>

GArray *
fl_tokens_read (const char *text, const FlClcOptions *options, GError **error)
{
  g_autoptr (FlProgram) program = fl_program_new (NULL, text);
  FlClcRequest request = { .name = FL_CLC_TOKENS,
                           .reply_type = FL_CLC_TOKENS_TYPE,
                           .program = program,
                           .source = fl_program_source (program, 0) };
  FlClcOptions plain = { 0 };
  g_autofree char *source_error = NULL;
  g_autoptr (GVariant) answer = NULL;
  FlTokens tokens = { .text = text };
  gsize count;

  if (options != NULL)
    plain = (FlClcOptions){ .timeout_seconds = options->timeout_seconds,
                            .cancellable = options->cancellable };
  answer = fl_clc_ask (&request, &plain, &source_error, error);
  if (answer == NULL)
    return NULL;

  tokens.items = g_variant_get_fixed_array (answer, &count, sizeof (FlToken));
  tokens.count = count;
  if (!fl_tokens_are_valid (&tokens)) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Faultline’s parser ended without an answer."));
    return NULL;
  }
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (FlToken)), tokens.items, count);
}

gboolean
fl_tokens_are_valid (const FlTokens *self)
{
  guint end = 0;

  for (guint i = 0; i < self->count; i++) {
    if (self->items[i].begin < end || self->items[i].end <= self->items[i].begin)
      return FALSE;
    end = self->items[i].end;
  }
  return end <= strlen (self->text);
}

guint
fl_tokens_find (const FlTokens *self, guint offset)
{
  guint low = 0;
  guint high = self->count;

  while (low < high) {
    guint middle = low + (high - low) / 2;

    if (self->items[middle].begin < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gboolean
fl_tokens_is (const FlTokens *self, guint index, const char *spelling)
{
  gsize length = strlen (spelling);

  if (index >= self->count || self->items[index].end - self->items[index].begin != length)
    return FALSE;
  return memcmp (self->text + self->items[index].begin, spelling, length) == 0;
}

char *
fl_tokens_dup_spelling (const FlTokens *self, guint index)
{
  if (index >= self->count)
    return g_strdup ("");
  return g_strndup (self->text + self->items[index].begin,
                    self->items[index].end - self->items[index].begin);
}

char
fl_tokens_get_float_ending (const FlTokens *self, guint index)
{
  g_autofree char *token = fl_tokens_dup_spelling (self, index);
  gboolean is_hexadecimal = g_ascii_strncasecmp (token, "0x", 2) == 0;

  if (!g_ascii_isdigit (token[token[0] == '.']) ||
      strpbrk (token, is_hexadecimal ? "pP" : ".eE") == NULL)
    return '\0';
  return g_ascii_tolower (token[strlen (token) - 1]);
}

int
fl_tokens_get_nesting (const FlTokens *self, guint index)
{
  char last;

  if (index >= self->count || self->items[index].kind != FL_TOKEN_PUNCTUATION)
    return 0;
  last = self->text[self->items[index].end - 1];
  return (strchr ("([{", last) != NULL) - (strchr (")]}", last) != NULL);
}

guint
fl_tokens_find_closing (const FlTokens *self, guint index)
{
  int depth = 0;

  for (guint i = index; i < self->count; i++) {
    depth += fl_tokens_get_nesting (self, i);
    if (depth <= 0)
      return i;
  }
  return self->count;
}
