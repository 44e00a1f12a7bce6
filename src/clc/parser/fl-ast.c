#include "fl-ast.h"

#include <gio/gio.h>

/* These exist only in memory. */
#define BUILTINS_PATH "/faultline/opencl-c-base.h"
#define HEADER_PATH "/faultline/header.h"
#define SOURCE_PATH "/faultline/source.cl"

FlAst *
fl_ast_parse (FlAstInput input, FlAstFlags flags)
{
  static const char *const fixed[] = {
    "-xcl",     "-cl-no-stdinc", "-nostdinc", "-Xclang",   "-fdeclare-opencl-builtins",
    "-include", BUILTINS_PATH,   "-include",  HEADER_PATH, "-ferror-limit=0",
  };
  /* libclang cannot find its own headers reliably, so this one is built into the program. */
  g_autoptr (GBytes) builtins = g_resources_lookup_data (BUILTINS_PATH, 0, NULL);
  struct CXUnsavedFile files[] = {
    { .Filename = BUILTINS_PATH,
      .Contents = g_bytes_get_data (builtins, NULL),
      .Length = flags & FL_AST_NO_BUILTINS ? 0 : g_bytes_get_size (builtins) },
    { .Filename = HEADER_PATH, .Contents = input.header, .Length = strlen (input.header) },
    { .Filename = SOURCE_PATH, .Contents = input.source, .Length = strlen (input.source) },
  };
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  g_autoptr (FlAst) self = g_new0 (FlAst, 1);
  guint options = CXTranslationUnit_KeepGoing;

  for (guint i = 0; i < G_N_ELEMENTS (fixed); i++)
    g_ptr_array_add (all, (gpointer) fixed[i]);
  for (guint i = 0; input.arguments[i] != NULL; i++)
    g_ptr_array_add (all, (gpointer) input.arguments[i]);
  g_ptr_array_add (all, flags & FL_AST_WARNINGS ? "-Wuninitialized" : "-w");
  if (flags & FL_AST_MACROS)
    options |= CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies;
  if (flags & FL_AST_MACROS_AND_BODIES)
    options |= CXTranslationUnit_DetailedPreprocessingRecord;

  self->input = input;
  self->index = clang_createIndex (FALSE, FALSE);
  self->unit = clang_parseTranslationUnit (self->index, SOURCE_PATH, (const char **) all->pdata,
                                           (int) all->len, files, G_N_ELEMENTS (files), options);
  if (self->unit == NULL)
    return NULL;
  self->file = clang_getFile (self->unit, SOURCE_PATH);
  return g_steal_pointer (&self);
}

void
fl_ast_free (FlAst *self)
{
  g_clear_pointer (&self->unit, clang_disposeTranslationUnit);
  clang_disposeIndex (self->index);
  g_free (self);
}

char *
fl_ast_dup_first_error (const FlAst *self)
{
  for (guint i = 0; i < clang_getNumDiagnostics (self->unit); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic (self->unit, i);
    gboolean is_error = clang_getDiagnosticSeverity (diagnostic) >= CXDiagnostic_Error;
    g_autofree char *text = fl_ast_take_text (clang_getDiagnosticSpelling (diagnostic));
    guint line;

    clang_getPresumedLocation (clang_getDiagnosticLocation (diagnostic), NULL, &line, NULL);
    clang_disposeDiagnostic (diagnostic);
    if (is_error)
      return g_strdup_printf ("%u: %s", line, text);
  }
  return g_strdup ("");
}

GArray *
fl_ast_list_functions (const FlAst *self)
{
  g_autoptr (GArray) all = fl_ast_list_children (clang_getTranslationUnitCursor (self->unit));
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (CXCursor));

  for (guint i = 0; i < all->len; i++) {
    CXCursor cursor = fl_ast_cursor (all, i);

    if (clang_getCursorKind (cursor) == CXCursor_FunctionDecl)
      g_array_append_val (functions, cursor);
  }
  return functions;
}

char *
fl_ast_take_text (CXString text)
{
  const char *bytes = clang_getCString (text);
  char *copy = g_utf8_make_valid (bytes != NULL ? bytes : "", -1);

  clang_disposeString (text);
  return copy;
}

char *
fl_ast_dup_name (CXCursor cursor)
{
  return fl_ast_take_text (clang_getCursorSpelling (cursor));
}

static enum CXChildVisitResult
add_child (CXCursor cursor, CXCursor parent, CXClientData children)
{
  g_array_append_val ((GArray *) children, cursor);
  return CXChildVisit_Continue;
}

GArray *
fl_ast_list_children (CXCursor cursor)
{
  GArray *children = g_array_new (FALSE, FALSE, sizeof (CXCursor));

  clang_visitChildren (cursor, add_child, children);
  return children;
}

CXCursor
fl_ast_strip (CXCursor expression)
{
  for (;;) {
    enum CXCursorKind kind = clang_getCursorKind (expression);
    g_autoptr (GArray) children = fl_ast_list_children (expression);

    if ((kind != CXCursor_UnexposedExpr && kind != CXCursor_ParenExpr) || children->len != 1)
      return expression;
    /* A swizzle is unexposed too, but unlike a conversion it is longer than its operand. */
    if (kind == CXCursor_UnexposedExpr &&
        !clang_equalRanges (clang_getCursorExtent (expression),
                            clang_getCursorExtent (fl_ast_cursor (children, 0))))
      return expression;
    expression = fl_ast_cursor (children, 0);
  }
}

CXType
fl_ast_get_type (CXCursor cursor)
{
  return clang_getCanonicalType (clang_getCursorType (cursor));
}

char *
fl_ast_find_place (CXCursor cursor, guint *line)
{
  return fl_ast_find_presumed_place (clang_getCursorLocation (cursor), line);
}

char *
fl_ast_find_presumed_place (CXSourceLocation location, guint *line)
{
  CXString file;
  char *name;

  clang_getPresumedLocation (location, &file, line, NULL);
  name = fl_ast_take_text (file);
  if (g_str_equal (name, SOURCE_PATH))
    *name = '\0';
  return name;
}

guint
fl_ast_get_offset (CXSourceLocation location)
{
  guint offset;

  clang_getExpansionLocation (location, NULL, NULL, NULL, &offset);
  return offset;
}
