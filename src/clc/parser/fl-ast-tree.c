#include "fl-ast-tree.h"

#include "fl-ast-preprocess.h"
#include "fl-ast-tokens.h"
#include "fl-ast-tree-types.h"

typedef struct {
  const FlAst *ast;
  FlTokens tokens;
  int *depths; /* Of brackets, before each token and after the last. */
  GPtrArray *strings;
  GHashTable *string_indices;
  FlTypeTable types;
  GArray *nodes;    /* FlNodeRecord */
  guint stray_line; /* Of an expression whose text could not be told; or 0. */
} Builder;

static const struct {
  enum CXCursorKind cursor;
  FlNodeKind node;
} kinds[] = {
  { CXCursor_FunctionDecl, FL_NODE_FUNCTION },
  { CXCursor_ParmDecl, FL_NODE_PARAMETER },
  { CXCursor_VarDecl, FL_NODE_VARIABLE },
  { CXCursor_CompoundStmt, FL_NODE_BLOCK },
  { CXCursor_DeclStmt, FL_NODE_DECLARATION },
  { CXCursor_IfStmt, FL_NODE_BRANCH },
  { CXCursor_SwitchStmt, FL_NODE_BRANCH },
  { CXCursor_ForStmt, FL_NODE_LOOP },
  { CXCursor_WhileStmt, FL_NODE_LOOP },
  { CXCursor_DoStmt, FL_NODE_LOOP },
  { CXCursor_ReturnStmt, FL_NODE_JUMP },
  { CXCursor_BreakStmt, FL_NODE_JUMP },
  { CXCursor_ContinueStmt, FL_NODE_JUMP },
  { CXCursor_GotoStmt, FL_NODE_JUMP },
  { CXCursor_LabelStmt, FL_NODE_LABEL },
  { CXCursor_CaseStmt, FL_NODE_LABEL },
  { CXCursor_DefaultStmt, FL_NODE_LABEL },
  { CXCursor_GCCAsmStmt, FL_NODE_ASSEMBLY },
  { CXCursor_IntegerLiteral, FL_NODE_CONSTANT },
  { CXCursor_FloatingLiteral, FL_NODE_CONSTANT },
  { CXCursor_CharacterLiteral, FL_NODE_CONSTANT },
  { CXCursor_CXXBoolLiteralExpr, FL_NODE_CONSTANT },
  { CXCursor_UnaryExpr, FL_NODE_CONSTANT },
  { CXCursor_StringLiteral, FL_NODE_LITERAL_OBJECT },
  { CXCursor_CompoundLiteralExpr, FL_NODE_LITERAL_OBJECT },
  { CXCursor_DeclRefExpr, FL_NODE_REFERENCE },
  { CXCursor_ParenExpr, FL_NODE_PARENTHESES },
  { CXCursor_CStyleCastExpr, FL_NODE_CAST },
  { CXCursor_UnaryOperator, FL_NODE_PREFIX },
  { CXCursor_BinaryOperator, FL_NODE_BINARY },
  { CXCursor_CompoundAssignOperator, FL_NODE_ASSIGNMENT },
  { CXCursor_ConditionalOperator, FL_NODE_CONDITIONAL },
  { CXCursor_ArraySubscriptExpr, FL_NODE_SUBSCRIPT },
  { CXCursor_MemberRefExpr, FL_NODE_MEMBER },
  { CXCursor_CallExpr, FL_NODE_CALL },
};

static guint add_node (Builder *self, CXCursor cursor);

static FlNodeRecord *
get_node (const Builder *self, guint index)
{
  return &g_array_index (self->nodes, FlNodeRecord, index);
}

/* Takes over @taken. */
static guint
add_string (Builder *self, char *taken)
{
  g_autofree char *text = taken;
  gpointer known;

  if (g_hash_table_lookup_extended (self->string_indices, text, NULL, &known))
    return GPOINTER_TO_UINT (known);
  g_ptr_array_add (self->strings, g_utf8_make_valid (text, -1));
  g_hash_table_insert (self->string_indices, g_steal_pointer (&text),
                       GUINT_TO_POINTER (self->strings->len - 1));
  return self->strings->len - 1;
}

/* The first token of code from @offset on. */
static guint
find_token (const Builder *self, guint offset)
{
  guint index = fl_tokens_find (&self->tokens, offset);

  while (index < self->tokens.count && self->tokens.items[index].directive > 0)
    index++;
  return index;
}

/* The last token of code before @offset, or G_MAXUINT. */
static guint
find_token_before (const Builder *self, guint offset)
{
  guint index = fl_tokens_find (&self->tokens, offset) - 1;

  while (index < self->tokens.count && self->tokens.items[index].directive > 0)
    index--;
  return index;
}

static guint
name_by_token (Builder *self, guint index)
{
  return add_string (self, fl_tokens_dup_spelling (&self->tokens, index));
}

/* Clang's extent of "(float4) (x)", and of all that ends with it, lacks the last parenthesis. */
static void
close_brackets (const Builder *self, FlNodeRecord *node)
{
  guint first = fl_tokens_find (&self->tokens, node->begin);
  guint after = fl_tokens_find (&self->tokens, node->end);

  while (self->depths[after] > self->depths[first] && fl_tokens_is (&self->tokens, after, ")"))
    node->end = self->tokens.items[after++].end;
}

static FlNodeKind
find_kind (CXCursor cursor)
{
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i].cursor == clang_getCursorKind (cursor))
      return kinds[i].node;
  return FL_NODE_OTHER;
}

static gboolean
is_one_identifier (const Builder *self, const FlNodeRecord *node)
{
  guint index = fl_tokens_find (&self->tokens, node->begin);

  return index < self->tokens.count && self->tokens.items[index].end == node->end &&
         self->tokens.items[index].kind == FL_TOKEN_IDENTIFIER;
}

/* The text has no macros left but OpenCL's constants, such as FLT_MAX. */
static gboolean
is_named_constant (const Builder *self, CXCursor cursor, const FlNodeRecord *node)
{
  enum CXCursorKind named;

  if (!clang_isExpression (clang_getCursorKind (cursor)) || !is_one_identifier (self, node))
    return FALSE;
  cursor = fl_ast_strip (cursor);
  named = clang_getCursorKind (clang_getCursorReferenced (cursor));
  return clang_getCursorKind (cursor) != CXCursor_DeclRefExpr ||
         (named != CXCursor_VarDecl && named != CXCursor_ParmDecl);
}

static void
evaluate (CXCursor cursor, FlNodeRecord *node)
{
  CXEvalResult result = clang_Cursor_Evaluate (cursor);

  if (result != NULL && clang_EvalResult_getKind (result) == CXEval_Int) {
    node->flags |= FL_NODE_HAS_VALUE;
    node->value = clang_EvalResult_getAsLongLong (result);
  }
  g_clear_pointer (&result, clang_EvalResult_dispose);
}

/* Of a sampler, the value is that of the number which it is made from. */
static void
evaluate_constant (CXCursor cursor, FlNodeRecord *node)
{
  gboolean is_sampler = fl_ast_get_type (cursor).kind == CXType_OCLSampler;

  evaluate (is_sampler ? fl_ast_strip (cursor) : cursor, node);
}

static gboolean
may_be_array (CXCursor cursor, FlNodeKind kind)
{
  if (kind == FL_NODE_PARENTHESES || kind == FL_NODE_PREFIX) {
    g_autoptr (GArray) children = fl_ast_list_children (cursor);
    CXCursor operand = children->len > 0 ? fl_ast_cursor (children, 0) : clang_getNullCursor ();

    /* Of the operators, only * changes the type. */
    if (kind == FL_NODE_PREFIX)
      return !clang_equalTypes (clang_getCursorType (cursor), clang_getCursorType (operand));
    return may_be_array (operand, find_kind (operand));
  }
  if (kind == FL_NODE_REFERENCE)
    return clang_getCursorKind (clang_getCursorReferenced (cursor)) == CXCursor_VarDecl;
  return kind == FL_NODE_VARIABLE || kind == FL_NODE_SUBSCRIPT || kind == FL_NODE_MEMBER ||
         kind == FL_NODE_LITERAL_OBJECT;
}

static FlNodeRecord
begin_node (Builder *self, CXCursor cursor)
{
  CXSourceRange extent = clang_getCursorExtent (cursor);
  FlNodeRecord node = { .kind = find_kind (cursor),
                        .begin = fl_ast_get_offset (clang_getRangeStart (extent)),
                        .end = fl_ast_get_offset (clang_getRangeEnd (extent)) };
  CXType type = node.kind == FL_NODE_FUNCTION ? clang_getCursorResultType (cursor)
                                              : clang_getCursorType (cursor);

  node.end = MAX (node.end, node.begin);
  node.file = add_string (self, fl_ast_find_place (cursor, &node.line));
  node.type = fl_type_table_add (&self->types, type, may_be_array (cursor, node.kind));
  if (clang_isExpression (clang_getCursorKind (cursor)))
    close_brackets (self, &node);
  if (is_named_constant (self, cursor, &node))
    node.kind = FL_NODE_CONSTANT;
  return node;
}

static gboolean
is_packed (CXCursor member)
{
  CXType record = clang_getCursorType (clang_getCursorSemanticParent (member));
  long long alignment = clang_Type_getAlignOf (clang_getCursorType (member));

  return alignment > 0 && (clang_Type_getAlignOf (record) < alignment ||
                           clang_Cursor_getOffsetOfField (member) % (8 * alignment) != 0);
}

static gboolean
is_static (const Builder *self, CXCursor variable, const FlNodeRecord *node)
{
  const FlTypeRecord *type = fl_type_table_get (&self->types, node->type);

  return type->space == FL_SPACE_CONSTANT || type->space == FL_SPACE_GLOBAL ||
         type->class == FL_CLASS_SAMPLER ||
         clang_getCursorKind (clang_getCursorSemanticParent (variable)) != CXCursor_FunctionDecl;
}

static void
name_node (Builder *self, CXCursor cursor, FlNodeRecord *node)
{
  CXCursor named = clang_getCursorReferenced (cursor);

  switch (node->kind) {
  case FL_NODE_BRANCH:
  case FL_NODE_LOOP:
  case FL_NODE_JUMP:
    node->name = name_by_token (self, find_token (self, node->begin));
    return;
  case FL_NODE_MEMBER:
    node->flags |= is_packed (named) ? FL_NODE_IS_PACKED : 0;
    break;
  case FL_NODE_VARIABLE:
    node->flags |= is_static (self, cursor, node) ? FL_NODE_IS_STATIC : 0;
    break;
  case FL_NODE_REFERENCE:
    if (clang_isConstQualifiedType (fl_ast_get_type (cursor)))
      evaluate (cursor, node);
    break;
  case FL_NODE_FUNCTION:
  case FL_NODE_PARAMETER:
  case FL_NODE_CALL:
    break;
  default:
    return;
  }
  node->name = add_string (self, fl_ast_dup_name (cursor));
  node->declared_at = fl_ast_get_offset (clang_getCursorLocation (named));
}

/* An array's size and a type's name are children of a declaration or a cast too. */
static GArray *
list_operands (CXCursor cursor, FlNodeKind kind)
{
  GArray *children = fl_ast_list_children (cursor);
  CXCursor initialiser = kind == FL_NODE_VARIABLE ? clang_Cursor_getVarDeclInitializer (cursor)
                                                  : clang_getNullCursor ();
  gboolean is_leaf = kind == FL_NODE_CONSTANT || kind == FL_NODE_PARAMETER ||
                     kind == FL_NODE_ASSEMBLY || kind == FL_NODE_VARIABLE;

  for (guint i = children->len; i-- > 0;) {
    enum CXCursorKind child = clang_getCursorKind (fl_ast_cursor (children, i));
    gboolean is_wanted =
        clang_isExpression (child) || clang_isStatement (child) || child == CXCursor_VarDecl;

    if (kind == FL_NODE_FUNCTION)
      is_wanted = child == CXCursor_ParmDecl || child == CXCursor_CompoundStmt;
    if (is_leaf || !is_wanted || (kind == FL_NODE_CALL && i == 0))
      g_array_remove_index (children, i);
  }
  if (kind == FL_NODE_CAST && children->len > 1)
    g_array_remove_range (children, 0, children->len - 1);
  if (!clang_Cursor_isNull (initialiser))
    g_array_append_val (children, initialiser);
  return children;
}

/* For a sampler outside the function, clang gives its initialiser in place of its name. */
static void
place_sampler (Builder *self, guint index, guint after)
{
  FlNodeRecord *node = get_node (self, index);
  guint first = find_token (self, after);
  guint last;

  while (first < self->tokens.count && !fl_tokens_is (&self->tokens, first, ","))
    first++;
  last = ++first;
  while (last + 1 < self->tokens.count && self->depths[last + 1] > self->depths[first])
    last++;
  if (last >= self->tokens.count)
    return;
  node->kind = FL_NODE_CONSTANT;
  node->begin = self->tokens.items[first].begin;
  node->end = self->tokens.items[last].end;
  node->n_children = 0;
  g_array_set_size (self->nodes, index + 1);
}

/* Returns the indices of the children. */
static GArray *
add_children (Builder *self, CXCursor cursor, guint index)
{
  g_autoptr (GArray) operands = list_operands (cursor, get_node (self, index)->kind);
  GArray *children = g_array_new (FALSE, FALSE, sizeof (guint));
  guint reached = get_node (self, index)->begin;

  for (guint i = 0; i < operands->len; i++) {
    guint added = add_node (self, fl_ast_cursor (operands, i));
    FlNodeRecord *parent = get_node (self, index);
    FlNodeRecord *child = get_node (self, added);
    gboolean is_sampler = fl_type_table_get (&self->types, child->type)->class == FL_CLASS_SAMPLER;

    /* In "int a, b", the extent of b begins at "int". */
    if (child->kind == FL_NODE_VARIABLE)
      child->begin = MAX (child->begin, MIN (reached, child->declared_at));
    if (parent->kind == FL_NODE_CALL && is_sampler && child->begin < reached && i > 0)
      place_sampler (self, added, reached);
    if (child->begin < reached || child->begin == child->end) {
      if (child->kind != FL_NODE_CONSTANT && child->begin < child->end)
        self->stray_line = child->line;
      g_array_set_size (self->nodes, added);
      continue;
    }
    reached = child->end;
    parent->end = MAX (parent->end, reached);
    g_array_append_val (children, added);
  }
  get_node (self, index)->n_children = children->len;
  return children;
}

static void
mark_condition (Builder *self, const FlNodeRecord *node, GArray *children)
{
  const char *keyword = g_ptr_array_index (self->strings, node->name);

  for (guint i = 0; i < children->len; i++) {
    FlNodeRecord *child = get_node (self, g_array_index (children, guint, i));
    gboolean is_condition = i == (g_str_equal (keyword, "do") ? 1 : 0);

    if (g_str_equal (keyword, "for"))
      is_condition = fl_tokens_is (&self->tokens, find_token_before (self, child->begin), ";") &&
                     fl_tokens_is (&self->tokens, find_token (self, child->end), ";");
    child->flags |= is_condition ? FL_NODE_IS_CONDITION : 0;
  }
}

/* libclang 14 exposes neither operators, nor swizzles, nor implicit conversions. */
static void
read_operator (Builder *self, CXCursor cursor, FlNodeRecord *node, const FlNodeRecord *first)
{
  guint after = find_token (self, first->end);
  gboolean is_unexposed = clang_getCursorKind (cursor) == CXCursor_UnexposedExpr &&
                          node->n_children == 1 && first->begin == node->begin;

  if (is_unexposed && first->end == node->end) {
    node->kind = FL_NODE_CONVERSION;
  } else if (is_unexposed) {
    node->kind = FL_NODE_SWIZZLE;
    node->name = name_by_token (self, after + 1);
  } else if (node->kind == FL_NODE_PREFIX && first->begin > node->begin) {
    node->name = name_by_token (self, find_token (self, node->begin));
  } else if (node->kind == FL_NODE_PREFIX) {
    node->kind = FL_NODE_POSTFIX;
    node->name = name_by_token (self, after);
  } else if (node->kind == FL_NODE_BINARY || node->kind == FL_NODE_ASSIGNMENT) {
    node->kind = fl_tokens_is (&self->tokens, after, "=") ? FL_NODE_ASSIGNMENT : node->kind;
    node->name = name_by_token (self, after);
  }
}

static gboolean
is_constant_expression (const Builder *self, const FlNodeRecord *node, GArray *children)
{
  FlTypeClass class = fl_type_table_get (&self->types, node->type)->class;
  gboolean is_operation = node->kind == FL_NODE_PARENTHESES || node->kind == FL_NODE_CONVERSION ||
                          node->kind == FL_NODE_CAST || node->kind == FL_NODE_PREFIX ||
                          node->kind == FL_NODE_BINARY || node->kind == FL_NODE_CONDITIONAL;

  if (!is_operation ||
      (class != FL_CLASS_NUMBER && class != FL_CLASS_BOOL && class != FL_CLASS_SAMPLER))
    return FALSE;
  for (guint i = 0; i < children->len; i++)
    if (get_node (self, g_array_index (children, guint, i))->kind != FL_NODE_CONSTANT)
      return FALSE;
  return TRUE;
}

/* Its extent begins with all its qualifiers and attributes. */
static void
finish_function (const Builder *self, FlNodeRecord *node)
{
  guint index = find_token_before (self, node->declared_at);

  while (index < self->tokens.count && !fl_tokens_is (&self->tokens, index, ";") &&
         !fl_tokens_is (&self->tokens, index, "}")) {
    if (fl_tokens_is (&self->tokens, index, "kernel") ||
        fl_tokens_is (&self->tokens, index, "__kernel"))
      node->flags |= FL_NODE_IS_KERNEL;
    node->begin = MIN (node->begin, self->tokens.items[index].begin);
    index = find_token_before (self, self->tokens.items[index].begin);
  }
}

static guint
add_node (Builder *self, CXCursor cursor)
{
  FlNodeRecord begun = begin_node (self, cursor);
  guint index = self->nodes->len;
  g_autoptr (GArray) children = NULL;
  FlNodeRecord *node;

  name_node (self, cursor, &begun);
  g_array_append_val (self->nodes, begun);
  children = add_children (self, cursor, index);
  node = get_node (self, index);

  if (node->kind == FL_NODE_FUNCTION)
    finish_function (self, node);
  else if (node->kind == FL_NODE_BRANCH || node->kind == FL_NODE_LOOP)
    mark_condition (self, node, children);
  else if (children->len > 0)
    read_operator (self, cursor, node, get_node (self, index + 1));

  if (node->kind == FL_NODE_CONSTANT || is_constant_expression (self, node, children)) {
    node->kind = FL_NODE_CONSTANT;
    node->n_children = 0;
    evaluate_constant (cursor, node);
    g_array_set_size (self->nodes, index + 1);
  }
  return index;
}

/* A built-in function is declared where it is first called, in the middle of another. */
static void
add_roots (Builder *self)
{
  g_autoptr (GArray) all = fl_ast_list_children (clang_getTranslationUnitCursor (self->ast->unit));

  for (guint i = 0; i < all->len; i++) {
    CXCursor cursor = fl_ast_cursor (all, i);
    FlNodeKind kind = find_kind (cursor);
    CXFile file;
    guint offset;

    clang_getExpansionLocation (clang_getCursorLocation (cursor), &file, NULL, NULL, &offset);
    if ((kind == FL_NODE_FUNCTION || kind == FL_NODE_VARIABLE) && file == self->ast->file &&
        self->depths[fl_tokens_find (&self->tokens, offset)] == 0)
      add_node (self, cursor);
  }
}

/* For a variable that is unset only on some paths, the use is in the warning's first note. */
static GVariant *
describe_unset_uses (const FlAst *ast)
{
  GVariantBuilder uses;

  g_variant_builder_init (&uses, G_VARIANT_TYPE ("a(ub)"));
  for (guint i = 0; i < clang_getNumDiagnostics (ast->unit); i++) {
    CXDiagnostic warning = clang_getDiagnostic (ast->unit, i);
    CXDiagnosticSet notes = clang_getChildDiagnostics (warning);
    g_autofree char *option = fl_ast_take_text (clang_getDiagnosticOption (warning, NULL));

    if (g_str_equal (option, "-Wuninitialized"))
      g_variant_builder_add (&uses, "(ub)",
                             fl_ast_get_offset (clang_getDiagnosticLocation (warning)), TRUE);
    if (g_str_equal (option, "-Wsometimes-uninitialized") &&
        clang_getNumDiagnosticsInSet (notes) > 0)
      g_variant_builder_add (
          &uses, "(ub)",
          fl_ast_get_offset (clang_getDiagnosticLocation (clang_getDiagnosticInSet (notes, 0))),
          FALSE);
    clang_disposeDiagnostic (warning);
  }
  return g_variant_builder_end (&uses);
}

static GVariant *
write_records (GArray *records, const char *type)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE (type), records->data, records->len,
                                    g_array_get_element_size (records));
}

static GVariant *
write_obstacle (const char *obstacle)
{
  return g_variant_new (FL_CLC_TREE_TYPE, obstacle, NULL, NULL, NULL, NULL, NULL, NULL);
}

static GVariant *
describe_preprocessed (const FlAst *ast)
{
  g_autoptr (GArray) tokens = fl_ast_list_tokens (ast);
  g_autofree int *depths = g_new0 (int, tokens->len + 2);
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) indices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (FlNodeRecord));
  Builder self = { .ast = ast,
                   .tokens = fl_tokens_of (ast->input.source, tokens),
                   .depths = depths,
                   .strings = strings,
                   .string_indices = indices,
                   .nodes = nodes };
  g_autofree char *obstacle = NULL;
  GVariant *answer;

  for (guint i = 0; i < tokens->len; i++)
    depths[i + 1] = depths[i] + fl_tokens_get_nesting (&self.tokens, i);
  add_string (&self, g_strdup (""));
  fl_type_table_init (&self.types);
  add_roots (&self);

  obstacle = self.stray_line > 0
                 ? g_strdup_printf ("%u: the parts of an expression overlap", self.stray_line)
                 : g_strdup ("");
  answer =
      g_variant_new ("(s^ay@*@*@*@*@*)", obstacle, ast->input.source, fl_ast_write_tokens (tokens),
                     g_variant_new_strv ((const char *const *) strings->pdata, strings->len),
                     write_records (self.types.records, FL_CLC_TYPE_RECORD),
                     write_records (nodes, FL_CLC_NODE_RECORD), describe_unset_uses (ast));
  fl_type_table_clear (&self.types);
  return answer;
}

GVariant *
fl_ast_describe_tree (const FlAst *ast)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  g_autofree char *obstacle = NULL;
  g_autofree char *text = fl_ast_preprocess (ast, &obstacle);
  g_autofree char *header = NULL;
  g_autoptr (FlAst) expanded = NULL;
  gboolean has_double = TRUE;

  if (text == NULL)
    return write_obstacle (obstacle);
  for (const char *const *argument = ast->input.arguments; *argument != NULL; argument++) {
    has_double &= strstr (*argument, "-cl_khr_fp64") == NULL;
    if (!g_str_has_prefix (*argument, "-D"))
      g_ptr_array_add (arguments, (gpointer) *argument);
  }
  g_ptr_array_add (arguments, NULL);

  header = fl_ast_declare_reinterpretations (text, has_double);
  expanded = fl_ast_parse ((FlAstInput){ text, header, (const char *const *) arguments->pdata },
                           FL_AST_WARNINGS);
  if (expanded == NULL)
    return write_obstacle ("libclang gave up");
  obstacle = fl_ast_dup_first_error (expanded);
  return *obstacle != '\0' ? write_obstacle (obstacle) : describe_preprocessed (expanded);
}
