#include "fl-ast-tree-cursors.h"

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

FlNodeKind
fl_cursor_get_node_kind (CXCursor cursor)
{
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i].cursor == clang_getCursorKind (cursor))
      return kinds[i].node;
  return FL_NODE_OTHER;
}

void
fl_cursor_evaluate (CXCursor cursor, FlNodeRecord *node)
{
  CXEvalResult result = clang_Cursor_Evaluate (cursor);

  if (result != NULL && clang_EvalResult_getKind (result) == CXEval_Int) {
    node->flags |= FL_NODE_HAS_VALUE;
    node->value = clang_EvalResult_getAsLongLong (result);
  }
  g_clear_pointer (&result, clang_EvalResult_dispose);
}

void
fl_cursor_evaluate_constant (CXCursor cursor, FlNodeRecord *node)
{
  gboolean is_sampler = fl_ast_get_type (cursor).kind == CXType_OCLSampler;

  fl_cursor_evaluate (is_sampler ? fl_ast_strip (cursor) : cursor, node);
}

gboolean
fl_cursor_may_be_array (CXCursor cursor, FlNodeKind kind)
{
  if (kind == FL_NODE_PARENTHESES || kind == FL_NODE_PREFIX) {
    g_autoptr (GArray) children = fl_ast_list_children (cursor);
    CXCursor operand = children->len > 0 ? fl_ast_cursor (children, 0) : clang_getNullCursor ();

    /* Of the operators, only * changes the type. */
    if (kind == FL_NODE_PREFIX)
      return !clang_equalTypes (clang_getCursorType (cursor), clang_getCursorType (operand));
    return fl_cursor_may_be_array (operand, fl_cursor_get_node_kind (operand));
  }
  if (kind == FL_NODE_REFERENCE)
    return clang_getCursorKind (clang_getCursorReferenced (cursor)) == CXCursor_VarDecl;
  return kind == FL_NODE_VARIABLE || kind == FL_NODE_SUBSCRIPT || kind == FL_NODE_MEMBER ||
         kind == FL_NODE_LITERAL_OBJECT;
}

gboolean
fl_cursor_is_packed_member (CXCursor member)
{
  CXType record = clang_getCursorType (clang_getCursorSemanticParent (member));
  long long alignment = clang_Type_getAlignOf (clang_getCursorType (member));

  return alignment > 0 && (clang_Type_getAlignOf (record) < alignment ||
                           clang_Cursor_getOffsetOfField (member) % (8 * alignment) != 0);
}

GArray *
fl_cursor_list_operands (CXCursor cursor, FlNodeKind kind)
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
