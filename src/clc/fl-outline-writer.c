#include "fl-outline-writer.h"

/* A gap of up to this many lines is left empty, which reads better than a #line directive. */
#define MOST_EMPTY_LINES 2

typedef struct {
  guint line;
  const char *file; /* Empty for the source's own. */
} Place;

typedef struct {
  const FlOutline *outline;
  GString *text;
  Place place;   /* Of the end of that text. */
  guint opening; /* The token before which everything is copied. */

  /* The last of the outline's places that has been passed, and the next. */
  Place known;
  guint known_offset;
  gsize next_place;
} Writer;

static guint
count_line_ends (const char *text, guint begin, guint end)
{
  guint count = 0;

  for (guint i = begin; i < end; i++)
    count += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
  return count;
}

static gboolean
is_kept (const FlOutline *outline, guint token)
{
  return outline->owners[token] != NULL && outline->owners[token]->is_kept;
}

/* Divides the white space and comments before a token. What stands on the line of the token before
 * belongs to that one, unless it goes on into the next line. */
static guint
find_boundary (const FlTokens *tokens, guint token)
{
  guint begin = tokens->items[token - 1].end;
  guint end = token < tokens->count ? tokens->items[token].begin : strlen (tokens->text);
  const char *gap = tokens->text + begin;
  const char *line_end = memchr (gap, '\n', end - begin);
  const char *comment;

  if (line_end == NULL || memchr (gap, '\\', line_end - gap) != NULL)
    return begin;
  comment = g_strrstr_len (gap, line_end - gap, "/*");
  if (comment != NULL && g_strstr_len (comment + 2, line_end - comment - 2, "*/") == NULL)
    return begin;
  return line_end + 1 - tokens->text;
}

/* Tokens must be asked for in order. */
static Place
find_place (Writer *self, guint token)
{
  const FlOutline *outline = self->outline;
  guint offset = outline->tokens.items[token].begin;

  for (; self->next_place < g_variant_n_children (outline->places); self->next_place++) {
    guint place_offset;
    Place place;

    g_variant_get_child (outline->places, self->next_place, "(uu&s)", &place_offset, &place.line,
                         &place.file);
    if (place_offset > offset)
      break;
    self->known = place;
    self->known_offset = place_offset;
  }
  self->known.line += count_line_ends (outline->tokens.text, self->known_offset, offset);
  self->known_offset = offset;
  return self->known;
}

static void
append_file_name (GString *text, const char *name)
{
  g_string_append (text, " \"");
  for (const char *at = name; *at != '\0'; at++) {
    if (*at == '"' || *at == '\\' || g_ascii_iscntrl (*at))
      g_string_append_printf (text, "\\%03o", (guint) *at);
    else
      g_string_append_c (text, *at);
  }
  g_string_append_c (text, '"');
}

/* Begins a line that has that number and file. */
static void
move_to (Writer *self, Place place)
{
  gboolean is_same_file = g_str_equal (place.file, self->place.file);

  if (self->text->len > 0 && self->text->str[self->text->len - 1] != '\n') {
    g_string_append_c (self->text, '\n');
    self->place.line++;
  }
  if (is_same_file && place.line >= self->place.line &&
      place.line - self->place.line <= MOST_EMPTY_LINES) {
    for (guint line = self->place.line; line < place.line; line++)
      g_string_append_c (self->text, '\n');
  } else {
    g_string_append_printf (self->text, "\n#line %u", place.line);
    if (!is_same_file)
      append_file_name (self->text, place.file);
    g_string_append_c (self->text, '\n');
  }
  self->place = place;
}

static void
copy_text (Writer *self, guint begin, guint end)
{
  const char *source = self->outline->tokens.text;

  g_string_append_len (self->text, source + begin, end - begin);
  self->place.line += count_line_ends (source, begin, end);
}

static guint
skip_empty_lines (const char *text, guint offset)
{
  for (guint i = offset; g_ascii_isspace (text[i]); i++)
    if (text[i] == '\n')
      offset = i + 1;
  return offset;
}

/* Copies the tokens from @first on, up to @end, with their comments. */
static void
copy_tokens (Writer *self, guint first, guint end)
{
  const FlTokens *tokens = &self->outline->tokens;
  guint begin = tokens->items[first].begin;

  if (first > self->opening) {
    guint comments = skip_empty_lines (tokens->text, find_boundary (tokens, first));
    guint comment_lines = count_line_ends (tokens->text, comments, begin);
    Place place = find_place (self, first);

    /* A comment that began beside a #line directive may have no line number of its own. */
    if (comment_lines < place.line) {
      place.line -= comment_lines;
      begin = comments;
    }
    move_to (self, place);
  }
  copy_text (self, begin, find_boundary (tokens, end));
}

/* The comments at the top always stay, since they may be a licence. */
static void
copy_opening (Writer *self)
{
  const FlTokens *tokens = &self->outline->tokens;
  guint token = 0;

  while (fl_tokens_is (tokens, token, "#") && fl_tokens_is (tokens, token + 1, "line")) {
    token++;
    while (token < tokens->count && tokens->items[token].directive > 1)
      token++;
  }
  self->opening = token;
  if (token == tokens->count)
    return;
  copy_text (self, 0, tokens->items[token].begin);
  self->place = find_place (self, token);
}

char *
fl_outline_write_kept (const FlOutline *outline)
{
  const FlTokens *tokens = &outline->tokens;
  Place start = { .line = 1, .file = "" };
  Writer self = { .outline = outline, .text = g_string_new (NULL), .place = start, .known = start };

  copy_opening (&self);
  for (guint first = self.opening; first < tokens->count; first++) {
    guint end = first;

    while (end < tokens->count && is_kept (outline, end))
      end++;
    if (end > first)
      copy_tokens (&self, first, end);
    first = end;
  }
  if (!g_str_has_suffix (self.text->str, "\n"))
    g_string_append_c (self.text, '\n');
  return g_string_free (self.text, FALSE);
}
