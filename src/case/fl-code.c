#include "fl-code.h"

#include "fl-text.h"

static gsize
measure_quote (const char *text)
{
  gsize length = 1;

  while (text[length] != '\0' && text[length] != '\n' && text[length] != text[0])
    length += text[length] == '\\' && text[length + 1] != '\0' ? 2 : 1;
  return length;
}

char *
fl_code_blank (const char *source)
{
  char *code = g_strdup (source);

  for (char *at = code, *end; *at != '\0'; at = end) {
    gboolean is_quote = *at == '"' || *at == '\'';

    if (is_quote) {
      end = at + measure_quote (at);
    } else if (at[0] == '/' && at[1] == '/') {
      end = at + strcspn (at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      end = strstr (at + 2, "*/");
      end = end != NULL ? end + 2 : at + strlen (at);
    } else {
      end = at + 1;
      continue;
    }
    /* The quotation marks themselves stay. */
    for (char *inner = is_quote ? at + 1 : at; inner < end; inner++)
      if (*inner != '\n')
        *inner = ' ';
    if (is_quote && *end != '\0')
      end++;
  }
  return code;
}

static GRegex *
compile (const char *pattern)
{
  return g_regex_new (pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
}

gboolean
fl_code_matches (const char *code, const char *pattern)
{
  g_autoptr (GRegex) regex = compile (pattern);

  return regex != NULL && g_regex_match (regex, code, 0, NULL);
}

char *
fl_code_find (const char *code, const char *pattern)
{
  g_autoptr (GRegex) regex = compile (pattern);
  g_autoptr (GMatchInfo) match = NULL;

  return regex != NULL && g_regex_match (regex, code, 0, &match) ? g_match_info_fetch (match, 1)
                                                                 : NULL;
}

char *
fl_code_replace (const char *code, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = compile (pattern);
  char *replaced =
      regex != NULL ? g_regex_replace (regex, code, -1, 0, replacement, 0, NULL) : NULL;

  return replaced != NULL ? replaced : g_strdup (code);
}

char *
fl_code_name_file (const char *name)
{
  /* The folder would reach every log, and from there a bug report. */
  char *plain = g_path_get_basename (name);

  /* Compilers print anything else as escapes, or take it for the end of the name. */
  for (char *at = plain; *at != '\0'; at++)
    if (!g_ascii_isprint (*at) || strchr ("\"\\:?", *at) != NULL)
      *at = '_';
  return plain;
}

void
fl_code_append_place (GString *code, const char *name, gsize line)
{
  g_autofree char *plain = fl_code_name_file (name);

  g_string_append_printf (code, "#line %zu \"%s\"\n", line, plain);
}

gboolean
fl_code_read_place (const char *code, gsize *line, char **name)
{
  const char *quote;
  gsize length;

  if (!g_str_has_prefix (code, "#line "))
    return FALSE;
  *line = g_ascii_strtoull (code + strlen ("#line "), NULL, 10);
  *name = NULL;
  quote = code + strcspn (code, "\"\n");
  if (*quote != '"')
    return TRUE;
  length = measure_quote (quote);
  if (quote[length] == '"')
    *name = g_strndup (quote + 1, length - 1);
  return TRUE;
}

/* Returns the start of that line or NULL, and sets @position to its place in the text. */
static const char *
search_line (const char *code, const char *file, const char *name, guint line, guint *position)
{
  g_autofree char *own = fl_code_name_file (name), *current = g_strdup (own);
  const char *found = NULL;
  gsize number = 1;

  for (guint count = 1; *code != '\0'; count++) {
    char *named;

    if (fl_code_read_place (code, &number, &named)) {
      /* A directive without a name stays in the same file. */
      if (named != NULL)
        fl_text_take (&current, named);
    } else if (number++ == line && g_strcmp0 (current, file != NULL ? file : own) == 0) {
      /* A prelude comes before the line that counts. */
      found = code;
      *position = count;
    }
    code += strcspn (code, "\n");
    code += *code == '\n';
  }
  return found;
}

char *
fl_code_find_line (const char *code, const char *file, const char *name, guint line)
{
  guint position;
  const char *found = search_line (code, file, name, line, &position);

  return found != NULL ? g_strndup (found, strcspn (found, "\n")) : NULL;
}

guint
fl_code_find_position (const char *code, const char *file, guint line)
{
  guint position = 0;

  search_line (code, file, "", line, &position);
  return position;
}
