#include "fl-source-words.h"

gboolean
fl_source_mentions (const char *text, const char *name, const FlClcOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) array = NULL;
  FlTokens tokens;

  if (strstr (text, name) == NULL)
    return FALSE;
  array = fl_tokens_read (text, options, &error);
  if (array == NULL) {
    g_debug ("The source is taken to use %s: %s", name, error->message);
    return TRUE;
  }
  tokens = fl_tokens_of (text, array);
  for (guint i = 0; i < tokens.count; i++)
    if (fl_tokens_is (&tokens, i, name))
      return TRUE;
  return FALSE;
}

/* The first token after the parentheses that open at @open, and after any attributes. */
static guint
skip_parameters (const FlTokens *tokens, guint open)
{
  guint index = fl_tokens_find_closing (tokens, open) + 1;

  while (index < tokens->count) {
    if (fl_tokens_is (tokens, index, "("))
      index = fl_tokens_find_closing (tokens, index);
    else if (tokens->items[index].directive == 0 &&
             tokens->items[index].kind == FL_TOKEN_PUNCTUATION)
      break;
    index++;
  }
  return index;
}

guint
fl_source_find_body (const FlTokens *tokens, const char *function)
{
  for (guint i = 0; i < tokens->count; i++) {
    if (!fl_tokens_is (tokens, i, function) || !fl_tokens_is (tokens, i + 1, "("))
      continue;
    i = skip_parameters (tokens, i + 1);
    if (fl_tokens_is (tokens, i, "{"))
      return i;
  }
  return tokens->count;
}
