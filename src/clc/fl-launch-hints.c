#include "fl-launch-hints.h"

#include "fl-code.h"
#include "fl-source-words.h"

/* Matches the names that are usual for the size of the data. */
#define SIZE_NAMES "(?i)^[whn]$|_[wh]$|width|height|rows|cols|size|dim|count|len"

static const char *const id_functions[] = { "get_global_id", "get_local_id", "get_group_id", NULL };

/* Parts of the names of the built-in functions that concern a work-group. */
static const char *const group_words[] = { "get_local_", "_local_size", "_group", "barrier" };

/* -1 unless @node asks for an id in a dimension that is known. */
static int
get_asked_dimension (const FlNode *node)
{
  const FlNode *argument;

  if (node->kind != FL_NODE_CALL || node->n_children != 1 ||
      !g_strv_contains (id_functions, node->name))
    return -1;
  argument = fl_node_strip (node->children[0]);
  if (!(argument->flags & FL_NODE_HAS_VALUE) || argument->value < 0 || argument->value > 2)
    return -1;
  return (int) argument->value;
}

static gboolean
concerns_group (const FlKernelCode *code, const FlNode *node)
{
  if (node->kind == FL_NODE_VARIABLE || node->kind == FL_NODE_PARAMETER)
    return node->type->space == FL_SPACE_LOCAL || node->type->target->space == FL_SPACE_LOCAL;
  if (node->kind != FL_NODE_CALL || fl_kernel_code_find_callees (code, node) != NULL)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (group_words); i++)
    if (strstr (node->name, group_words[i]) != NULL)
      return TRUE;
  return FALSE;
}

/* Work-items can also differ by a linear id, by their place in a sub-group, or by what an atomic
 * function returns; and those that print or count are each worth having. */
static gboolean
may_tell_items_apart (const FlKernelCode *code, const FlNode *node)
{
  static const char *const words[] = { "_id",         "atom", "printf", "sub_group",
                                       "work_group_", "pipe", "enqueue" };

  if (node->kind != FL_NODE_CALL || fl_kernel_code_find_callees (code, node) != NULL ||
      get_asked_dimension (node) >= 0)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (strstr (node->name, words[i]) != NULL)
      return TRUE;
  return FALSE;
}

/* Macros wrap their statements in "do … while (0)". */
static gboolean
is_real_loop (const FlNode *node)
{
  if (node->kind != FL_NODE_LOOP)
    return FALSE;
  for (guint i = 0; i < node->n_children; i++) {
    const FlNode *child = node->children[i];

    if ((child->flags & FL_NODE_IS_CONDITION) && (child->flags & FL_NODE_HAS_VALUE))
      return child->value != 0;
  }
  return TRUE;
}

static gboolean
is_in_index (const FlNode *node)
{
  for (; node->parent != NULL; node = node->parent)
    if (node->parent->kind == FL_NODE_SUBSCRIPT && node->parent->children[1] == node)
      return TRUE;
  return FALSE;
}

static gboolean
mentions_size (const FlNode *expression)
{
  FL_NODE_FOREACH (node, expression) {
    gboolean is_data = node->kind == FL_NODE_REFERENCE || node->kind == FL_NODE_MEMBER ||
                       (node->kind == FL_NODE_CALL && g_str_has_prefix (node->name, "get_image_"));

    if (is_data && fl_code_matches (node->name, SIZE_NAMES))
      return TRUE;
  }
  return FALSE;
}

/* Such as "x < width" or "width <= x". */
static gboolean
compares_with_size (const FlNode *node)
{
  guint bound;

  if (fl_node_is (node, FL_NODE_BINARY, "<") || fl_node_is (node, FL_NODE_BINARY, ">="))
    bound = 1;
  else if (fl_node_is (node, FL_NODE_BINARY, ">") || fl_node_is (node, FL_NODE_BINARY, "<="))
    bound = 0;
  else
    return FALSE;
  return node->children[1 - bound]->kind != FL_NODE_CONSTANT &&
         mentions_size (node->children[bound]);
}

static gboolean
holds_comparison_with_size (const FlNode *root)
{
  FL_NODE_FOREACH (node, root)
    if (compares_with_size (node))
      return TRUE;
  return FALSE;
}

/* A function that returns a value tests bounds only to keep its own reading inside them. */
static gboolean
is_test_of_bounds (const FlKernelCode *code, const FlNode *condition)
{
  if (!(condition->flags & FL_NODE_IS_CONDITION) ||
      !fl_node_is (condition->parent, FL_NODE_BRANCH, "if") ||
      fl_node_get_root (condition)->type->class != FL_CLASS_OTHER)
    return FALSE;
  FL_NODE_FOREACH (node, condition) {
    GPtrArray *callees = fl_kernel_code_find_callees (code, node);

    if (compares_with_size (node))
      return TRUE;
    for (guint i = 0; callees != NULL && i < callees->len; i++)
      if (holds_comparison_with_size (g_ptr_array_index (callees, i)))
        return TRUE;
  }
  return FALSE;
}

static gboolean
is_tile (const FlNode *node)
{
  return node->kind == FL_NODE_VARIABLE && node->type->class == FL_CLASS_ARRAY &&
         node->type->target->space == FL_SPACE_LOCAL;
}

/* A length such as "16 * 16" or "64 + 2 * 3" has the side as its greatest number. */
static guint
find_tile_side (const FlTokens *tokens, const FlNode *tile)
{
  guint length = fl_node_type_get_length (tile->type);
  guint open = fl_tokens_find (tokens, tile->declared_at) + 1;
  guint close = fl_tokens_find_closing (tokens, open);
  guint64 greatest = 0;

  for (guint i = open; i < close; i++) {
    const FlToken *token = &tokens->items[i];

    if (token->kind == FL_TOKEN_IDENTIFIER)
      return length;
    if (token->kind == FL_TOKEN_LITERAL)
      greatest = MAX (greatest, g_ascii_strtoull (tokens->text + token->begin, NULL, 0));
  }
  return greatest > 0 ? MIN (greatest, length) : length;
}

static gboolean
is_group_id (const FlNode *expression)
{
  const FlNode *node = fl_node_strip (expression);

  if (node->kind == FL_NODE_REFERENCE && node->declaration != NULL &&
      node->declaration->n_children == 1)
    node = fl_node_strip (node->declaration->children[0]);
  return fl_node_is (node, FL_NODE_CALL, "get_group_id");
}

/* The constant in "get_group_id (0) * 16", or 0. */
static guint
find_group_stride (const FlNode *node)
{
  for (guint side = 0; side < 2 && fl_node_is (node, FL_NODE_BINARY, "*"); side++) {
    const FlNode *factor = fl_node_strip (node->children[side]);

    if ((factor->flags & FL_NODE_HAS_VALUE) && factor->value >= 8 && factor->value <= 1024 &&
        is_group_id (node->children[1 - side]))
      return (guint) factor->value;
  }
  return 0;
}

static gboolean
divides_by_size (const FlNode *node)
{
  return (fl_node_is (node, FL_NODE_BINARY, "/") || fl_node_is (node, FL_NODE_BINARY, "%")) &&
         fl_node_type_is_whole (node->type) && mentions_size (node->children[1]) &&
         fl_node_strip (node->children[1])->kind != FL_NODE_CALL;
}

/* Work-items that count with atomic functions need no id to have each their own work. */
static void
find_needed_items (const FlKernelCode *code, FlLaunchHints *hints)
{
  gboolean needs_groups = code->has_assembly || code->calls_outside;
  gboolean needs_group = FALSE;

  for (guint i = 0; i < code->nodes->len; i++) {
    const FlNode *node = g_ptr_array_index (code->nodes, i);

    if (node->kind != FL_NODE_CALL || fl_kernel_code_find_callees (code, node) != NULL)
      continue;
    needs_groups |= fl_code_matches (node->name, "^get_(global|group)_(linear_)?id$|pipe|enqueue_");
    hints->asks_group_id |= g_str_equal (node->name, "get_group_id");
    needs_group |= fl_code_matches (node->name, "^get_.*_id$|^atom|^(sub|work)_group_(?!barrier)");
  }
  hints->asks_no_id = !needs_groups && !needs_group;
  hints->asks_only_local_id = !needs_groups && needs_group;
}

FlLaunchHints
fl_launch_hints_find (const FlKernelCode *code)
{
  FlLaunchHints hints = { .dimensions = 1 };
  gboolean uses_groups = code->has_assembly || code->calls_outside;
  gboolean asks_local_id[3] = { 0 };
  gboolean has_other_ids = uses_groups;

  for (guint i = 0; i < code->nodes->len; i++) {
    const FlNode *node = g_ptr_array_index (code->nodes, i);
    int dimension = get_asked_dimension (node);

    has_other_ids |= may_tell_items_apart (code, node);
    if (dimension >= 0) {
      hints.asked_dimensions |= 1u << dimension;
      hints.dimensions = MAX (hints.dimensions, (guint) dimension + 1);
      asks_local_id[dimension] |= g_str_equal (node->name, "get_local_id");
      hints.indexes_by_group |= g_str_equal (node->name, "get_group_id") && is_in_index (node);
    }
    if (hints.tile_side == 0 && is_tile (node))
      hints.tile_side = find_tile_side (&code->tree->tokens, node);
    if (hints.group_stride == 0)
      hints.group_stride = find_group_stride (node);
    hints.divides_by_size = hints.divides_by_size || divides_by_size (node);
    uses_groups |= concerns_group (code, node);
    hints.has_loops |= is_real_loop (node);
    hints.tests_bounds = hints.tests_bounds || is_test_of_bounds (code, node);
  }
  find_needed_items (code, &hints);
  hints.is_known_by_ids = !has_other_ids;
  hints.ignores_groups = !uses_groups;
  hints.group_is_row = asks_local_id[0] && !asks_local_id[1];
  return hints;
}

FlLaunchHints
fl_launch_hints_find_in_tokens (const FlTokens *tokens, const char *kernel)
{
  FlLaunchHints hints = { .dimensions = 1 };
  guint open = fl_source_find_body (tokens, kernel);
  guint close = fl_tokens_find_closing (tokens, open);

  for (guint i = open; i < close; i++) {
    g_autofree char *word = fl_tokens_dup_spelling (tokens, i);

    if (!g_strv_contains (id_functions, word))
      continue;
    if (fl_tokens_is (tokens, i + 2, "1"))
      hints.dimensions = MAX (hints.dimensions, 2);
    else if (fl_tokens_is (tokens, i + 2, "2"))
      hints.dimensions = 3;
  }
  return hints;
}
