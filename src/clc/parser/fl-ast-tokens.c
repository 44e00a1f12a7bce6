#include "fl-ast-tokens.h"

/* Whether a line ends in the white space from @begin to @end. A backslash joins two lines. */
static gboolean
has_line_end (const char *text, guint begin, guint end)
{
  gboolean is_joined = FALSE;

  for (guint i = begin; i < end; i++) {
    if (text[i] == '\n' && !is_joined)
      return TRUE;
    if (text[i] == '\n' || text[i] == '\\')
      is_joined = text[i] == '\\';
  }
  return FALSE;
}

/* To clang, a token at the very start of a joined line begins at the backslash before it. */
static guint
skip_line_continuations (const char *text, guint offset)
{
  while (text[offset] == '\\' && (text[offset + 1] == '\n' || text[offset + 1] == '\r'))
    offset += g_str_has_prefix (text + offset, "\\\r\n") ? 3 : 2;
  return offset;
}

GArray *
fl_ast_list_tokens (const FlAst *ast)
{
  const char *text = ast->input.source;
  CXSourceRange all =
      clang_getRange (clang_getLocationForOffset (ast->unit, ast->file, 0),
                      clang_getLocationForOffset (ast->unit, ast->file, strlen (text)));
  GArray *tokens = g_array_new (FALSE, FALSE, sizeof (FlToken));
  gboolean starts_line = TRUE;
  CXToken *found = NULL;
  guint directive = 0;
  guint reached = 0;
  guint count = 0;

  clang_tokenize (ast->unit, all, &found, &count);
  for (guint i = 0; i < count; i++) {
    CXSourceRange extent = clang_getTokenExtent (ast->unit, found[i]);
    FlToken token = { .begin = skip_line_continuations (
                          text, fl_ast_get_offset (clang_getRangeStart (extent))),
                      .end = fl_ast_get_offset (clang_getRangeEnd (extent)),
                      .kind = clang_getTokenKind (found[i]) };

    starts_line |= has_line_end (text, reached, token.begin);
    reached = token.end;
    if (token.kind == CXToken_Comment || token.end <= token.begin)
      continue;
    if (starts_line)
      directive = text[token.begin] == '#';
    else if (directive > 0)
      directive++;
    starts_line = FALSE;
    token.directive = directive;
    g_array_append_val (tokens, token);
  }
  clang_disposeTokens (ast->unit, found, count);
  return tokens;
}

GVariant *
fl_ast_write_tokens (GArray *tokens)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE ("(uuuu)"), tokens->data, tokens->len,
                                    sizeof (FlToken));
}

GVariant *
fl_ast_describe_tokens (const FlAst *ast)
{
  g_autoptr (GArray) tokens = fl_ast_list_tokens (ast);

  return fl_ast_write_tokens (tokens);
}
