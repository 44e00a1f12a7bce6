#include "fl-ast-outline.h"

#include "fl-ast-tokens.h"

typedef struct {
  const FlAst *ast;
  GVariantBuilder extents;
  GVariantBuilder names;
} Outliner;

static void
add_name (Outliner *self, CXCursor cursor, FlNameRole role)
{
  g_autofree char *name = fl_ast_dup_name (cursor);

  if (*name != '\0')
    g_variant_builder_add (&self->names, "(uus)",
                           fl_ast_get_offset (clang_getCursorLocation (cursor)), role, name);
}

static gboolean
is_function (CXCursor cursor)
{
  return clang_getCursorKind (cursor) == CXCursor_FunctionDecl;
}

static gboolean
declares_word (CXCursor cursor)
{
  enum CXCursorKind kind = clang_getCursorKind (cursor);

  return kind == CXCursor_VarDecl || kind == CXCursor_TypedefDecl || kind == CXCursor_StructDecl ||
         kind == CXCursor_UnionDecl || kind == CXCursor_EnumDecl ||
         kind == CXCursor_EnumConstantDecl;
}

static enum CXChildVisitResult
note_use (CXCursor cursor, CXCursor parent, CXClientData data)
{
  if (clang_getCursorKind (cursor) == CXCursor_DeclRefExpr &&
      is_function (clang_getCursorReferenced (cursor)))
    add_name (data, cursor, FL_NAME_USES_FUNCTION);
  return CXChildVisit_Recurse;
}

/* In C, a struct or an enum that is declared inside a struct belongs to the scope around it. */
static enum CXChildVisitResult
note_word (CXCursor cursor, CXCursor parent, CXClientData data)
{
  if (declares_word (cursor))
    add_name (data, cursor, FL_NAME_DECLARES_WORD);
  return CXChildVisit_Recurse;
}

static enum CXChildVisitResult
note_declaration (CXCursor cursor, CXCursor parent, CXClientData data)
{
  Outliner *self = data;
  CXSourceRange extent = clang_getCursorExtent (cursor);
  gboolean has_body = is_function (cursor) && clang_isCursorDefinition (cursor);
  CXFile file;

  clang_getExpansionLocation (clang_getCursorLocation (cursor), &file, NULL, NULL, NULL);
  if (file != self->ast->file || !clang_isDeclaration (clang_getCursorKind (cursor)))
    return CXChildVisit_Continue;

  g_variant_builder_add (&self->extents, "(uub)", fl_ast_get_offset (clang_getRangeStart (extent)),
                         fl_ast_get_offset (clang_getRangeEnd (extent)), has_body);
  if (is_function (cursor)) {
    add_name (self, cursor, FL_NAME_DECLARES_FUNCTION);
  } else {
    note_word (cursor, parent, self);
    clang_visitChildren (cursor, note_word, self);
  }
  clang_visitChildren (cursor, note_use, self);
  return CXChildVisit_Continue;
}

static GVariant *
list_skipped_branches (const FlAst *ast)
{
  CXSourceRangeList *skipped = clang_getSkippedRanges (ast->unit, ast->file);
  GVariantBuilder ranges;

  g_variant_builder_init (&ranges, G_VARIANT_TYPE ("a(uu)"));
  for (guint i = 0; i < skipped->count; i++)
    g_variant_builder_add (&ranges, "(uu)",
                           fl_ast_get_offset (clang_getRangeStart (skipped->ranges[i])),
                           fl_ast_get_offset (clang_getRangeEnd (skipped->ranges[i])));
  clang_disposeSourceRangeList (skipped);
  return g_variant_builder_end (&ranges);
}

static GVariant *
list_places (const FlAst *ast, const FlTokens *tokens)
{
  GVariantBuilder places;

  g_variant_builder_init (&places, G_VARIANT_TYPE ("a(uus)"));
  for (guint i = 1; i < tokens->count; i++) {
    const FlToken *token = &tokens->items[i];
    gboolean follows_directive = tokens->items[i - 1].directive > 0 && token->directive <= 1;
    g_autofree char *file = NULL;
    guint line;

    if (!follows_directive)
      continue;
    file = fl_ast_find_presumed_place (
        clang_getLocationForOffset (ast->unit, ast->file, token->begin), &line);
    g_variant_builder_add (&places, "(uus)", token->begin, line, file);
  }
  return g_variant_builder_end (&places);
}

GVariant *
fl_ast_describe_outline (const FlAst *ast)
{
  g_autoptr (GArray) array = fl_ast_list_tokens (ast);
  FlTokens tokens = fl_tokens_of (ast->input.source, array);
  Outliner self = { .ast = ast };

  g_variant_builder_init (&self.extents, G_VARIANT_TYPE ("a(uub)"));
  g_variant_builder_init (&self.names, G_VARIANT_TYPE ("a(uus)"));
  clang_visitChildren (clang_getTranslationUnitCursor (ast->unit), note_declaration, &self);
  return g_variant_new ("(@" FL_CLC_TOKENS_TYPE "@a(uu)a(uub)a(uus)@a(uus))",
                        fl_ast_write_tokens (array), list_skipped_branches (ast), &self.extents,
                        &self.names, list_places (ast, &tokens));
}
