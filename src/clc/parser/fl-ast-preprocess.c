/* The first parse tells which branches are skipped and where macros are used. A second one is of
 * the definitions alone, with a "#pragma message" for each use, which makes clang print what that
 * use expands to. */
#include "fl-ast-preprocess.h"

#include "fl-ast-tokens.h"

#define QUOTING_MACROS                                                                             \
  "#define FAULTLINE_QUOTE(...) #__VA_ARGS__\n"                                                    \
  "#define FAULTLINE_EXPAND(...) FAULTLINE_QUOTE (__VA_ARGS__)\n"
#define MESSAGE_MARK "faultline:"

typedef enum {
  ROLE_KEPT,
  ROLE_DROPPED,
  ROLE_MACRO,    /* The name of one that is used. */
  ROLE_EXPANDED, /* The same, once it has been asked about. Its arguments are dropped. */
} Role;

typedef struct {
  const FlAst *ast;
  FlTokens tokens;
  guint8 *roles; /* For each token. */
  GString *questions;
  guint n_questions;
} Preprocessor;

static enum CXChildVisitResult
mark_macro (CXCursor cursor, CXCursor parent, CXClientData data)
{
  Preprocessor *self = data;
  CXFile file;
  guint offset;
  guint index;

  if (clang_getCursorKind (cursor) != CXCursor_MacroExpansion)
    return CXChildVisit_Continue;
  clang_getExpansionLocation (clang_getCursorLocation (cursor), &file, NULL, NULL, &offset);
  index = fl_tokens_find (&self->tokens, offset);
  if (file == self->ast->file && index < self->tokens.count &&
      self->tokens.items[index].directive == 0)
    self->roles[index] = ROLE_MACRO;
  return CXChildVisit_Continue;
}

static void
drop_skipped_branches (Preprocessor *self)
{
  CXSourceRangeList *skipped = clang_getSkippedRanges (self->ast->unit, self->ast->file);

  for (guint i = 0; i < skipped->count; i++) {
    guint begin = fl_ast_get_offset (clang_getRangeStart (skipped->ranges[i]));
    guint end = fl_ast_get_offset (clang_getRangeEnd (skipped->ranges[i]));

    for (guint j = fl_tokens_find (&self->tokens, begin);
         j < self->tokens.count && self->tokens.items[j].begin < end; j++)
      self->roles[j] = ROLE_DROPPED;
  }
  clang_disposeSourceRangeList (skipped);
}

/* On one line, and with space only where the source has some: that counts in a #define. */
static void
append_tokens (const Preprocessor *self, guint first, guint end)
{
  const FlToken *items = self->tokens.items;

  for (guint i = first; i < end; i++) {
    /* A directive in the middle of a macro's arguments is no part of them. */
    guint own_directive = items[first].directive > 0 ? i - first + 1 : 0;

    if (self->roles[i] == ROLE_DROPPED || items[i].directive != own_directive)
      continue;
    if (i > first && items[i].begin > items[i - 1].end)
      g_string_append_c (self->questions, ' ');
    g_string_append_len (self->questions, self->tokens.text + items[i].begin,
                         items[i].end - items[i].begin);
  }
}

/* Other pragmas are hints, and may name macros that are gone. */
static gboolean
is_kept_directive (const FlTokens *tokens, guint hash)
{
  if (fl_tokens_is (tokens, hash + 1, "pragma"))
    return fl_tokens_is (tokens, hash + 3, "EXTENSION") ||
           fl_tokens_is (tokens, hash + 3, "FP_CONTRACT") ||
           fl_tokens_is (tokens, hash + 2, "pack");
  return fl_tokens_is (tokens, hash + 1, "line") || fl_tokens_is (tokens, hash + 1, "include");
}

/* Returns the first token after it. */
static guint
read_directive (Preprocessor *self, guint hash)
{
  guint end = hash + 1;

  while (end < self->tokens.count && self->tokens.items[end].directive > 1)
    end++;
  if (fl_tokens_is (&self->tokens, hash + 1, "define") ||
      fl_tokens_is (&self->tokens, hash + 1, "undef")) {
    append_tokens (self, hash, end);
    g_string_append_c (self->questions, '\n');
  }
  if (self->roles[hash] == ROLE_DROPPED || !is_kept_directive (&self->tokens, hash))
    memset (self->roles + hash, ROLE_DROPPED, end - hash);
  return end;
}

/* The parenthesis that closes the one at @open, or 0. */
static guint
find_last_parenthesis (const Preprocessor *self, guint open)
{
  int depth = 0;

  for (guint i = open; i < self->tokens.count; i++) {
    if (self->roles[i] == ROLE_DROPPED || self->tokens.items[i].directive > 0)
      continue;
    depth += fl_tokens_is (&self->tokens, i, "(") - fl_tokens_is (&self->tokens, i, ")");
    if (depth == 0)
      return i;
  }
  return 0;
}

/* Any parentheses that follow go with it, since it may expand to the name of another macro.
 * Returns the first token after it. */
static guint
ask_about_macro (Preprocessor *self, guint name)
{
  CXSourceLocation place =
      clang_getLocationForOffset (self->ast->unit, self->ast->file, self->tokens.items[name].begin);
  guint end = name + 1;
  guint line;

  while (fl_tokens_is (&self->tokens, end, "(") && find_last_parenthesis (self, end) > end)
    end = find_last_parenthesis (self, end) + 1;
  clang_getPresumedLocation (place, NULL, &line, NULL);
  g_string_append_printf (self->questions,
                          "#line %u\n#pragma message (\"" MESSAGE_MARK "\" FAULTLINE_EXPAND (",
                          MAX (line, 1));
  append_tokens (self, name, end);
  g_string_append (self->questions, "))\n");
  self->n_questions++;

  memset (self->roles + name, ROLE_DROPPED, end - name);
  self->roles[name] = ROLE_EXPANDED;
  return end;
}

static void
write_questions (Preprocessor *self)
{
  for (guint i = 0; i < self->tokens.count;) {
    if (self->tokens.items[i].directive == 1)
      i = read_directive (self, i);
    else if (self->roles[i] == ROLE_MACRO)
      i = ask_about_macro (self, i);
    else
      i++;
  }
}

/* Returns the expansions in order; fewer than were asked for if clang could not print them all. */
static GPtrArray *
expand (const Preprocessor *self)
{
  GPtrArray *expansions = g_ptr_array_new_with_free_func (g_free);
  FlAstInput input = self->ast->input;
  g_autoptr (FlAst) ast = NULL;

  input.source = self->questions->str;
  if (self->n_questions > 0)
    ast = fl_ast_parse (input, FL_AST_WARNINGS | FL_AST_NO_BUILTINS);
  for (guint i = 0; ast != NULL && i < clang_getNumDiagnostics (ast->unit); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic (ast->unit, i);
    g_autofree char *text = fl_ast_take_text (clang_getDiagnosticSpelling (diagnostic));

    if (g_str_has_prefix (text, MESSAGE_MARK))
      g_ptr_array_add (expansions, g_strdup (text + strlen (MESSAGE_MARK)));
    clang_disposeDiagnostic (diagnostic);
  }
  return expansions;
}

/* Stands for white space, comments and all that was dropped. */
static void
append_gap (GString *text, const char *begin, const char *end)
{
  for (const char *at = begin; at < end; at++)
    if (*at == '\n')
      g_string_append_c (text, '\n');
  if (begin < end)
    g_string_append_c (text, ' ');
}

static char *
assemble (const Preprocessor *self, GPtrArray *expansions)
{
  const char *source = self->tokens.text;
  GString *text = g_string_new (NULL);
  guint n_expanded = 0;
  guint reached = 0;

  for (guint i = 0; i < self->tokens.count; i++) {
    const FlToken *token = &self->tokens.items[i];

    if (self->roles[i] == ROLE_DROPPED)
      continue;
    append_gap (text, source + reached, source + token->begin);
    if (self->roles[i] == ROLE_EXPANDED)
      g_string_append_printf (text, " %s ", (char *) g_ptr_array_index (expansions, n_expanded++));
    else
      g_string_append_len (text, source + token->begin, token->end - token->begin);
    reached = token->end;
  }
  g_string_append_c (text, '\n');
  return g_string_free (text, FALSE);
}

char *
fl_ast_preprocess (const FlAst *ast, FlObstacle *obstacle)
{
  g_autoptr (GArray) tokens = fl_ast_list_tokens (ast);
  g_autofree guint8 *roles = g_new0 (guint8, tokens->len + 1);
  g_autoptr (GString) questions = g_string_new (QUOTING_MACROS);
  Preprocessor self = { .ast = ast,
                        .tokens = fl_tokens_of (ast->input.source, tokens),
                        .roles = roles,
                        .questions = questions };
  g_autoptr (GPtrArray) expansions = NULL;

  clang_visitChildren (clang_getTranslationUnitCursor (ast->unit), mark_macro, &self);
  drop_skipped_branches (&self);
  write_questions (&self);
  for (guint i = 0; i < tokens->len; i++)
    if (roles[i] == ROLE_KEPT && self.tokens.items[i].directive == 2 &&
        fl_tokens_is (&self.tokens, i, "include")) {
      *obstacle = FL_OBSTACLE_INCLUDE;
      return NULL;
    }

  expansions = expand (&self);
  if (expansions->len != self.n_questions) {
    *obstacle = FL_OBSTACLE_MACRO;
    return NULL;
  }
  return assemble (&self, expansions);
}
