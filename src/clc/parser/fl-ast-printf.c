#include "fl-ast-printf.h"

#include "fl-ast-types.h"
#include "fl-clc-protocol.h"

typedef struct {
  const FlAst *ast;
  GHashTable *indices; /* A function's name → its index + 1. */
  guint longest_string_bytes;
  GVariantBuilder printf_calls;

  /* Of the function that is being read. */
  guint function;
  gboolean stores;
  GVariantBuilder calls;
} Survey;

static gboolean
is_printf (CXCursor cursor)
{
  g_autofree char *name = NULL;

  if (clang_getCursorKind (cursor) != CXCursor_CallExpr)
    return FALSE;
  name = fl_ast_dup_name (cursor);
  return g_str_equal (name, FL_CLC_PRINTF_MARKER);
}

static gboolean
is_character (CXType type)
{
  FlType numbers = fl_ast_convert_type (type);

  return numbers.channels == 1 && fl_element_size (numbers.element) == 1;
}

/* A string that is chosen as the kernel runs is one of the source's constant arrays. */
static enum CXChildVisitResult
measure_strings (CXCursor cursor, CXCursor parent, CXClientData data)
{
  Survey *self = data;
  CXType type = fl_ast_get_type (cursor);

  if (type.kind == CXType_ConstantArray && is_character (clang_getElementType (type)) &&
      clang_getAddressSpace (type) == FL_SPACE_CONSTANT)
    self->longest_string_bytes = MAX (self->longest_string_bytes, clang_getNumElements (type));
  return CXChildVisit_Recurse;
}

static enum CXChildVisitResult
find_label (CXCursor cursor, CXCursor parent, CXClientData found)
{
  *(gboolean *) found |= clang_getCursorKind (cursor) == CXCursor_LabelStmt;
  return CXChildVisit_Recurse;
}

/* Returns -1 unless it is a constant. */
static long long
evaluate_number (CXCursor expression)
{
  CXEvalResult result = clang_Cursor_Evaluate (expression);
  long long value = -1;

  if (result != NULL && clang_EvalResult_getKind (result) == CXEval_Int)
    value = clang_EvalResult_getAsLongLong (result);
  g_clear_pointer (&result, clang_EvalResult_dispose);
  return value;
}

/* Returns NULL unless it is a string literal, perhaps converted to a pointer. */
static char *
evaluate_literal (CXCursor expression)
{
  CXEvalResult result;
  char *text = NULL;

  if (clang_getCursorKind (fl_ast_strip (expression)) != CXCursor_StringLiteral)
    return NULL;
  result = clang_Cursor_Evaluate (expression);
  if (result != NULL && clang_EvalResult_getKind (result) == CXEval_StrLiteral)
    text = g_strdup (clang_EvalResult_getAsStr (result));
  g_clear_pointer (&result, clang_EvalResult_dispose);
  return text;
}

static GVariant *
describe_argument (const Survey *self, CXCursor argument)
{
  g_autofree char *literal = evaluate_literal (argument);
  CXType passed = fl_ast_get_type (argument);
  FlPrintfKind kind = FL_PRINTF_UNPRINTABLE;
  FlType type = { 0 };

  if (literal != NULL) {
    kind = FL_PRINTF_LITERAL;
  } else if (passed.kind == CXType_Pointer) {
    CXType target = clang_getPointeeType (passed);

    kind = FL_PRINTF_ADDRESS;
    if (is_character (target) && clang_getAddressSpace (target) == FL_SPACE_CONSTANT) {
      kind = FL_PRINTF_STRING;
      type = (FlType){ .element = FL_ELEMENT_UCHAR, .channels = self->longest_string_bytes };
    }
  } else {
    /* A float is passed as a double where there are doubles; what counts is the float. */
    type = fl_ast_convert_type (passed);
    if (fl_element_is_float (type.element))
      type = fl_ast_convert_type (fl_ast_get_type (fl_ast_strip (argument)));
    if (type.channels > 0)
      kind = FL_PRINTF_NUMBER;
  }
  return g_variant_new ("(u@" FL_CLC_NUMBERS "^ay)", kind, fl_ast_write_type (type),
                        literal != NULL ? literal : "");
}

static void
add_printf_call (Survey *self, CXCursor call, gboolean in_loop)
{
  GVariantBuilder arguments;
  guint line;
  g_autofree char *file = fl_ast_find_place (call, &line);

  g_variant_builder_init (&arguments, G_VARIANT_TYPE (FL_CLC_PRINTF_ARGUMENTS_TYPE));
  for (int i = 1; i < clang_Cursor_getNumArguments (call); i++)
    g_variant_builder_add_value (&arguments,
                                 describe_argument (self, clang_Cursor_getArgument (call, i)));
  g_variant_builder_add (&self->printf_calls, "(uusub" FL_CLC_PRINTF_ARGUMENTS_TYPE ")",
                         (guint) evaluate_number (clang_Cursor_getArgument (call, 0)),
                         self->function, file, line, in_loop, &arguments);
}

static gboolean
can_write_through (CXType type)
{
  CXType target = clang_getPointeeType (type);
  guint space;

  if (type.kind != CXType_Pointer)
    return FALSE;
  space = clang_getAddressSpace (target);
  return !clang_isConstQualifiedType (target) && space != FL_SPACE_PRIVATE &&
         space != FL_SPACE_LOCAL && space != FL_SPACE_CONSTANT;
}

static void
add_call (Survey *self, CXCursor call, gboolean in_loop)
{
  g_autofree char *name = fl_ast_dup_name (call);
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->indices, name));

  if (number > 0) {
    g_variant_builder_add (&self->calls, "(ub)", number - 1, in_loop);
    return;
  }
  self->stores |= strstr (name, "write") != NULL;
  for (int i = 0; i < clang_Cursor_getNumArguments (call); i++)
    self->stores |= can_write_through (fl_ast_get_type (clang_Cursor_getArgument (call, i)));
}

/* Whether the expression is a place in a buffer. One that is only read is wrapped in a conversion,
 * and so is not. */
static gboolean
is_place_in_buffer (CXCursor expression)
{
  enum CXCursorKind kind = clang_getCursorKind (expression);
  g_autoptr (GArray) children = fl_ast_list_children (expression);
  gboolean is_conversion =
      kind == CXCursor_UnexposedExpr && !clang_equalCursors (fl_ast_strip (expression), expression);
  gboolean is_access = kind == CXCursor_ArraySubscriptExpr || kind == CXCursor_MemberRefExpr ||
                       kind == CXCursor_UnaryOperator || kind == CXCursor_ParenExpr ||
                       (kind == CXCursor_UnexposedExpr && !is_conversion);

  for (guint i = 0; is_access && i < children->len; i++)
    if (can_write_through (fl_ast_get_type (fl_ast_cursor (children, i))) ||
        is_place_in_buffer (fl_ast_cursor (children, i)))
      return TRUE;
  return FALSE;
}

static gboolean
is_loop (CXCursor statement, GArray *children)
{
  enum CXCursorKind kind = clang_getCursorKind (statement);

  /* Macros are often wrapped in "do … while (0)". */
  if (kind == CXCursor_DoStmt && children->len == 2)
    return evaluate_number (fl_ast_cursor (children, 1)) != 0;
  return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt;
}

static void
survey_code (Survey *self, CXCursor cursor, gboolean in_loop)
{
  g_autoptr (GArray) children = fl_ast_list_children (cursor);
  enum CXCursorKind kind = clang_getCursorKind (cursor);
  gboolean may_assign = kind == CXCursor_BinaryOperator || kind == CXCursor_UnaryOperator ||
                        kind == CXCursor_CompoundAssignOperator;

  if (is_printf (cursor))
    add_printf_call (self, cursor, in_loop);
  else if (kind == CXCursor_CallExpr)
    add_call (self, cursor, in_loop);
  else if (may_assign && children->len > 0 && fl_ast_get_type (cursor).kind != CXType_Pointer)
    self->stores |= is_place_in_buffer (fl_ast_cursor (children, 0));

  in_loop |= is_loop (cursor, children);
  for (guint i = 0; i < children->len; i++)
    survey_code (self, fl_ast_cursor (children, i), in_loop);
}

/* Its name and parentheses must be in the source's own text, to be edited there. */
static GVariant *
describe_declaration (const FlAst *ast, CXCursor function)
{
  g_autofree char *name = fl_ast_dup_name (function);
  guint name_offset, open_offset = 0, close_offset = 0, depth = 0, count = 0;
  CXToken *tokens = NULL;
  CXFile file;

  clang_getExpansionLocation (clang_getCursorLocation (function), &file, NULL, NULL, &name_offset);
  if (file == ast->file) {
    guint end_offset = fl_ast_get_offset (clang_getRangeEnd (clang_getCursorExtent (function)));

    clang_tokenize (ast->unit,
                    clang_getRange (clang_getLocationForOffset (ast->unit, file, name_offset),
                                    clang_getLocationForOffset (ast->unit, file, end_offset)),
                    &tokens, &count);
  }
  for (guint i = 0; i < count && close_offset == 0; i++) {
    g_autofree char *text = fl_ast_take_text (clang_getTokenSpelling (ast->unit, tokens[i]));
    guint offset = fl_ast_get_offset (clang_getTokenLocation (ast->unit, tokens[i]));

    if (i == 0 && !g_str_equal (text, name))
      break;
    if (g_str_equal (text, "(")) {
      if (depth == 0)
        open_offset = offset;
      depth++;
    } else if (g_str_equal (text, ")") && depth > 0) {
      depth--;
      if (depth == 0)
        close_offset = offset;
    }
  }
  clang_disposeTokens (ast->unit, tokens, count);
  if (close_offset == 0)
    name_offset = open_offset = 0;
  return g_variant_new ("(uuuu)", name_offset, open_offset, close_offset,
                        MAX (clang_Cursor_getNumArguments (function), 0));
}

/* Overloads of one name count as one function. */
static GVariant *
describe_function (Survey *self, GArray *declarations)
{
  g_autofree char *name = fl_ast_dup_name (fl_ast_cursor (declarations, 0));
  GVariantBuilder places;

  self->stores = FALSE;
  g_variant_builder_init (&self->calls, G_VARIANT_TYPE ("a(ub)"));
  g_variant_builder_init (&places, G_VARIANT_TYPE ("a(uuuu)"));
  for (guint i = 0; i < declarations->len; i++) {
    CXCursor declaration = fl_ast_cursor (declarations, i);
    gboolean has_label = FALSE;

    g_variant_builder_add_value (&places, describe_declaration (self->ast, declaration));
    /* With a goto, any call may be repeated. */
    clang_visitChildren (declaration, find_label, &has_label);
    survey_code (self, declaration, has_label);
  }
  return g_variant_new ("(sba(uuuu)a(ub))", name, self->stores, &places, &self->calls);
}

/* For each function that the source defines, an array of its declarations. */
static GPtrArray *
group_declarations (Survey *self)
{
  g_autoptr (GArray) all = fl_ast_list_functions (self->ast);
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < all->len; i++) {
    CXCursor declaration = fl_ast_cursor (all, i);
    g_autofree char *name = fl_ast_dup_name (declaration);
    guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->indices, name));

    if (clang_Cursor_isNull (clang_getCursorDefinition (declaration)))
      continue;
    if (number == 0) {
      g_ptr_array_add (groups, g_array_new (FALSE, FALSE, sizeof (CXCursor)));
      number = groups->len;
      g_hash_table_insert (self->indices, g_steal_pointer (&name), GUINT_TO_POINTER (number));
    }
    g_array_append_val ((GArray *) g_ptr_array_index (groups, number - 1), declaration);
  }
  return groups;
}

GVariant *
fl_ast_describe_printf (const FlAst *ast)
{
  g_autoptr (GHashTable) indices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Survey self = { .ast = ast, .indices = indices };
  g_autoptr (GPtrArray) groups = group_declarations (&self);
  GVariantBuilder functions;

  clang_visitChildren (clang_getTranslationUnitCursor (ast->unit), measure_strings, &self);
  g_variant_builder_init (&functions, G_VARIANT_TYPE (FL_CLC_FUNCTIONS_TYPE));
  g_variant_builder_init (&self.printf_calls, G_VARIANT_TYPE (FL_CLC_PRINTF_CALLS_TYPE));
  for (self.function = 0; self.function < groups->len; self.function++)
    g_variant_builder_add_value (
        &functions, describe_function (&self, g_ptr_array_index (groups, self.function)));
  return g_variant_new (FL_CLC_PRINTF_TYPE, &functions, &self.printf_calls);
}
