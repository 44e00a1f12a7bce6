#include "fl-ast-tree-nodes.h"

#include "fl-ast-tree-cursors.h"

typedef struct {
  const FlAst *ast;
  FlTokens tokens;
  int *depths;                /* Of brackets, before each token and after the last. */
  GHashTable *string_indices; /* A string → its index in the result. */
  FlAstNodes *result;
} Builder;

static guint add_node (Builder *self, CXCursor cursor);

static FlNodeRecord *
get_node (const Builder *self, guint index)
{
  return &g_array_index (self->result->records, FlNodeRecord, index);
}

/* Takes over @taken. */
static guint
add_string (Builder *self, char *taken)
{
  g_autofree char *text = taken;
  gpointer known;

  if (g_hash_table_lookup_extended (self->string_indices, text, NULL, &known))
    return GPOINTER_TO_UINT (known);
  g_ptr_array_add (self->result->strings, g_utf8_make_valid (text, -1));
  g_hash_table_insert (self->string_indices, g_steal_pointer (&text),
                       GUINT_TO_POINTER (self->result->strings->len - 1));
  return self->result->strings->len - 1;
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

static FlNodeRecord
begin_node (Builder *self, CXCursor cursor)
{
  CXSourceRange extent = clang_getCursorExtent (cursor);
  FlNodeRecord node = { .kind = fl_cursor_get_node_kind (cursor),
                        .begin = fl_ast_get_offset (clang_getRangeStart (extent)),
                        .end = fl_ast_get_offset (clang_getRangeEnd (extent)) };
  CXType type = node.kind == FL_NODE_FUNCTION ? clang_getCursorResultType (cursor)
                                              : clang_getCursorType (cursor);

  node.end = MAX (node.end, node.begin);
  node.file = add_string (self, fl_ast_find_place (cursor, &node.line));
  node.type =
      fl_type_table_add (&self->result->types, type, fl_cursor_may_be_array (cursor, node.kind));
  if (clang_isExpression (clang_getCursorKind (cursor)))
    close_brackets (self, &node);
  if (is_named_constant (self, cursor, &node))
    node.kind = FL_NODE_CONSTANT;
  return node;
}

static gboolean
is_static (const Builder *self, CXCursor variable, const FlNodeRecord *node)
{
  const FlTypeRecord *type = fl_type_table_get (&self->result->types, node->type);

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
    node->flags |= fl_cursor_is_packed_member (named) ? FL_NODE_IS_PACKED : 0;
    break;
  case FL_NODE_VARIABLE:
    node->flags |= is_static (self, cursor, node) ? FL_NODE_IS_STATIC : 0;
    break;
  case FL_NODE_REFERENCE:
    if (clang_isConstQualifiedType (fl_ast_get_type (cursor)))
      fl_cursor_evaluate (cursor, node);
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

/* For a sampler outside the function, clang gives its initialiser in place of its name. */
static void
place_sampler (Builder *self, guint index, guint after)
{
  FlNodeRecord *node = get_node (self, index);
  guint first = find_token (self, after);
  guint last;

  while (first < self->tokens.count && !fl_tokens_is (&self->tokens, first, ","))
    first++;
  first++;
  last = first;
  while (last + 1 < self->tokens.count && self->depths[last + 1] > self->depths[first])
    last++;
  if (last >= self->tokens.count)
    return;
  node->kind = FL_NODE_CONSTANT;
  node->begin = self->tokens.items[first].begin;
  node->end = self->tokens.items[last].end;
  node->n_children = 0;
  g_array_set_size (self->result->records, index + 1);
}

/* Returns the indices of the children. */
static GArray *
add_children (Builder *self, CXCursor cursor, guint index)
{
  g_autoptr (GArray) operands = fl_cursor_list_operands (cursor, get_node (self, index)->kind);
  GArray *children = g_array_new (FALSE, FALSE, sizeof (guint));
  guint reached = get_node (self, index)->begin;

  for (guint i = 0; i < operands->len; i++) {
    guint added = add_node (self, fl_ast_cursor (operands, i));
    FlNodeRecord *parent = get_node (self, index);
    FlNodeRecord *child = get_node (self, added);
    gboolean is_sampler =
        fl_type_table_get (&self->result->types, child->type)->class == FL_CLASS_SAMPLER;

    /* In "int a, b", the extent of b begins at "int". */
    if (child->kind == FL_NODE_VARIABLE)
      child->begin = MAX (child->begin, MIN (reached, child->declared_at));
    if (parent->kind == FL_NODE_CALL && is_sampler && child->begin < reached && i > 0)
      place_sampler (self, added, reached);
    if (child->begin < reached || child->begin == child->end) {
      if (child->kind != FL_NODE_CONSTANT && child->begin < child->end)
        self->result->overlap_line = child->line;
      g_array_set_size (self->result->records, added);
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
  const char *keyword = g_ptr_array_index (self->result->strings, node->name);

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
    if (fl_tokens_is (&self->tokens, after, "="))
      node->kind = FL_NODE_ASSIGNMENT;
    node->name = name_by_token (self, after);
  }
}

static gboolean
is_constant_expression (const Builder *self, const FlNodeRecord *node, GArray *children)
{
  FlTypeClass class = fl_type_table_get (&self->result->types, node->type)->class;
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

/* Moves its beginning back over all its qualifiers and attributes, which tell if it is a kernel. */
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
  guint index = self->result->records->len;
  g_autoptr (GArray) children = NULL;
  FlNodeRecord *node;

  name_node (self, cursor, &begun);
  g_array_append_val (self->result->records, begun);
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
    fl_cursor_evaluate_constant (cursor, node);
    g_array_set_size (self->result->records, index + 1);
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
    FlNodeKind kind = fl_cursor_get_node_kind (cursor);
    CXFile file;
    guint offset;

    clang_getExpansionLocation (clang_getCursorLocation (cursor), &file, NULL, NULL, &offset);
    if ((kind == FL_NODE_FUNCTION || kind == FL_NODE_VARIABLE) && file == self->ast->file &&
        self->depths[fl_tokens_find (&self->tokens, offset)] == 0)
      add_node (self, cursor);
  }
}

FlAstNodes *
fl_ast_nodes_new (const FlAst *ast, FlTokens tokens)
{
  FlAstNodes *result = g_new0 (FlAstNodes, 1);
  g_autofree int *depths = g_new0 (int, tokens.count + 2);
  g_autoptr (GHashTable) indices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Builder self = {
    .ast = ast, .tokens = tokens, .depths = depths, .string_indices = indices, .result = result
  };

  result->records = g_array_new (FALSE, FALSE, sizeof (FlNodeRecord));
  result->strings = g_ptr_array_new_with_free_func (g_free);
  fl_type_table_init (&result->types);
  for (guint i = 0; i < tokens.count; i++)
    depths[i + 1] = depths[i] + fl_tokens_get_nesting (&tokens, i);
  add_string (&self, g_strdup (""));
  add_roots (&self);
  return result;
}

void
fl_ast_nodes_free (FlAstNodes *self)
{
  g_array_unref (self->records);
  g_ptr_array_unref (self->strings);
  fl_type_table_clear (&self->types);
  g_free (self);
}
