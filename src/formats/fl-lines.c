#include "fl-lines.h"

#include "fl-error.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define MAX_NAME_LENGTH 64

/* Whether @line gives an unquoted value to one of the prose keys. */
static gboolean
is_prose (const FlLines *self, const char *line)
{
  gsize key_length = strcspn (line, ":=\n");
  g_autofree char *key = NULL;
  const char *value;

  if (self->prose_keys == NULL || (line[key_length] != ':' && line[key_length] != '='))
    return FALSE;
  key = g_strstrip (g_ascii_strdown (line, (gssize) key_length));
  value = line + key_length + 1;
  return g_strv_contains (self->prose_keys, key) && value[strspn (value, " \t")] != '"';
}

static gsize
find_comment (const FlLines *self, const char *line, gsize length)
{
  gboolean prose = is_prose (self, line);
  gboolean quoted = FALSE;

  for (gsize i = 0; i < length; i++) {
    if (quoted && line[i] == '\\') {
      i++;
    } else if (line[i] == '"' && !self->bare_comments) {
      quoted = !quoted;
    } else if (line[i] == '#' && !quoted) {
      gboolean begins_word = i == 0 || g_ascii_isspace (line[i - 1]);
      gboolean ends_word = i + 1 == length || g_ascii_isspace (line[i + 1]);

      if (self->bare_comments || (begins_word && (ends_word || !prose)))
        return i;
    }
  }
  return length;
}

/* Returns whether the line is continued. */
static gboolean
append_line (FlLines *self, GString *text)
{
  gsize length = strcspn (self->rest, "\n"), end = find_comment (self, self->rest, length);
  gboolean continued;

  if (end < length) {
    g_string_append_len (self->comments, self->rest + end, (gssize) (length - end));
    g_string_append_c (self->comments, '\n');
  }
  while (end > 0 && g_ascii_isspace (self->rest[end - 1]))
    end--;
  continued = end > 0 && self->rest[end - 1] == '\\';
  g_string_append_len (text, self->rest, (gssize) end - continued);
  self->rest += length + (self->rest[length] == '\n');
  self->lines_read++;
  return continued;
}

static char *
dup_value (const FlLines *self, char *text)
{
  gsize length = strlen (g_strstrip (text));
  GString *value;

  if (self->bare_comments || length < 2 || text[0] != '"' || text[length - 1] != '"')
    return g_strdup (text);
  value = g_string_new (NULL);
  for (gsize i = 1; i + 1 < length; i++) {
    gboolean escaped = text[i] == '\\' && i + 2 < length && strchr ("\\\"n", text[i + 1]) != NULL;

    i += escaped;
    g_string_append_c (value, escaped && text[i] == 'n' ? '\n' : text[i]);
  }
  return g_string_free (value, FALSE);
}

/* Replaces the value, which is "<<WORD", by the lines that follow. */
static void
read_block (FlLines *self)
{
  const char *start = self->rest;

  fl_text_take (&self->value, g_strstrip (g_strdup (self->value + strlen ("<<"))));
  while (*self->rest != '\0') {
    const char *line = self->rest;
    gsize length = strcspn (line, "\n");
    g_autofree char *word = g_strstrip (g_strndup (line, length));

    self->rest += length + (line[length] == '\n');
    self->lines_read++;
    if (g_str_equal (word, self->value)) {
      fl_text_take (&self->value, g_strndup (start, line - start));
      return;
    }
  }
  self->block_is_open = TRUE;
}

static FlLineKind
split (FlLines *self, char *text)
{
  gsize length = strlen (text), key_length;

  if (text[0] == '[' && text[length - 1] == ']') {
    text[length - 1] = '\0';
    text = g_strstrip (text + 1);
    key_length = strcspn (text, " \t");
    self->key = g_ascii_strdown (text, (gssize) key_length);
    self->value = g_strstrip (g_strdup (text + key_length));
    return FL_LINE_SECTION;
  }
  key_length = strcspn (text, ":=");
  if (key_length == length) {
    self->value = g_strdup (text);
    return FL_LINE_OTHER;
  }
  self->key = g_strstrip (g_ascii_strdown (text, (gssize) key_length));
  self->value = dup_value (self, text + key_length + 1);
  if (g_strcmp0 (self->key, self->block_key) == 0 && g_str_has_prefix (self->value, "<<"))
    read_block (self);
  return FL_LINE_ENTRY;
}

/* Text pasted from a web page is indented with these. A quoted value keeps its own. */
static void
replace_no_break_spaces (char *text)
{
  if (strchr (text, '"') != NULL)
    return;
  for (char *space = strstr (text, NO_BREAK_SPACE); space != NULL;
       space = strstr (space, NO_BREAK_SPACE))
    memset (space, ' ', strlen (NO_BREAK_SPACE));
}

FlLineKind
fl_lines_next (FlLines *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  fl_lines_clear (self);
  self->comments = g_string_new (NULL);
  while (*self->rest != '\0') {
    self->line = self->lines_read + 1;
    g_string_truncate (text, 0);
    while (append_line (self, text) && *self->rest != '\0')
      g_string_append_c (text, ' ');
    replace_no_break_spaces (text->str);
    if (*g_strstrip (text->str) != '\0')
      return split (self, text->str);
  }
  return FL_LINE_END;
}

FlLines
fl_lines_fork (const FlLines *self)
{
  return (FlLines){
    .rest = self->rest,
    .lines_read = self->lines_read,
    .bare_comments = self->bare_comments,
    .prose_keys = self->prose_keys,
    .block_key = self->block_key,
    .line = self->line,
  };
}

gboolean
fl_lines_next_entry (FlLines *self)
{
  FlLines ahead = fl_lines_fork (self);

  if (fl_lines_next (&ahead) != FL_LINE_ENTRY) {
    fl_lines_clear (&ahead);
    return FALSE;
  }
  fl_lines_clear (self);
  *self = ahead;
  return TRUE;
}

gboolean
fl_name_is_valid (const char *name)
{
  return *name != '\0' && strlen (name) <= MAX_NAME_LENGTH &&
         strpbrk (name, " \t\n\v\f,/\\\"#") == NULL;
}

gboolean
fl_fail_for_key (const char *key, const char *known, GError **error)
{
  return fl_fail (error, FL_ERROR_INPUT, _ ("There is no key “%s” here. The keys are: %s."), key,
                  known);
}

void
fl_lines_clear (FlLines *self)
{
  g_clear_pointer (&self->key, g_free);
  g_clear_pointer (&self->value, g_free);
  if (self->comments != NULL)
    g_string_free (g_steal_pointer (&self->comments), TRUE);
}

char *
fl_lines_quote (const char *value)
{
  gsize length = strlen (value);
  GString *text;

  if (length == 0 || (strpbrk (value, "#\"\\\n" NO_BREAK_SPACE) == NULL &&
                      !g_ascii_isspace (value[0]) && !g_ascii_isspace (value[length - 1])))
    return g_strdup (value);
  text = g_string_new ("\"");
  for (; *value != '\0'; value++) {
    if (strchr ("\\\"\n", *value) != NULL)
      g_string_append_c (text, '\\');
    g_string_append_c (text, *value == '\n' ? 'n' : *value);
  }
  return g_string_free (g_string_append_c (text, '"'), FALSE);
}

char *
fl_next_word (char **text)
{
  char *word = *text + strspn (*text, " \t\n\v\f");
  gsize length = strcspn (word, " \t\n\v\f");

  *text = word + length + (word[length] != '\0');
  if (length == 0)
    return NULL;
  if (length > 1 && word[length - 1] == ',')
    length--;
  word[length] = '\0';
  return word;
}

gboolean
fl_word_is (const char *word, const char *keyword)
{
  return word != NULL && g_ascii_strcasecmp (word, keyword) == 0;
}
