#include "fl-kernel-code.h"

/* The array that @table has for @key, which is added if there is none. */
static GPtrArray *
get_list (GHashTable *table, gconstpointer key)
{
  GPtrArray *list = g_hash_table_lookup (table, key);

  if (list == NULL) {
    list = g_ptr_array_new ();
    g_hash_table_insert (table, (gpointer) key, list);
  }
  return list;
}

static void
list_functions (FlKernelCode *self)
{
  for (guint i = 0; i < self->tree->roots->len; i++) {
    const FlNode *root = g_ptr_array_index (self->tree->roots, i);
    GPtrArray *definitions;

    if (root->kind != FL_NODE_FUNCTION)
      continue;
    definitions = get_list (self->functions, root->name);
    if (fl_node_get_body (root) != NULL)
      g_ptr_array_add (definitions, (gpointer) root);
  }
}

static void
add_functions (FlKernelCode *self, GPtrArray *definitions, GHashTable *reached)
{
  if (!g_hash_table_add (reached, definitions))
    return;
  self->calls_outside |= definitions->len == 0;
  for (guint i = 0; i < definitions->len; i++) {
    const FlNode *function = g_ptr_array_index (definitions, i);

    FL_NODE_FOREACH (node, function)
      g_ptr_array_add (self->nodes, (gpointer) node);
  }
}

FlKernelCode *
fl_kernel_code_new (const FlTree *tree, const char *kernel)
{
  g_autoptr (FlKernelCode) self = g_new0 (FlKernelCode, 1);
  g_autoptr (GHashTable) reached = g_hash_table_new (NULL, NULL);
  GDestroyNotify free_list = (GDestroyNotify) g_ptr_array_unref;
  GPtrArray *definitions;

  self->tree = tree;
  self->nodes = g_ptr_array_new ();
  self->functions = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_list);
  self->references = g_hash_table_new_full (NULL, NULL, NULL, free_list);
  list_functions (self);
  definitions = g_hash_table_lookup (self->functions, kernel);
  if (definitions == NULL || definitions->len != 1)
    return NULL;
  self->kernel = g_ptr_array_index (definitions, 0);

  /* The array grows as calls are found in it. */
  add_functions (self, definitions, reached);
  for (guint i = 0; i < self->nodes->len; i++) {
    const FlNode *node = g_ptr_array_index (self->nodes, i);
    GPtrArray *callees = fl_kernel_code_find_callees (self, node);

    self->has_assembly |= node->kind == FL_NODE_ASSEMBLY;
    if (callees != NULL)
      add_functions (self, callees, reached);
    if (node->declaration != NULL)
      g_ptr_array_add (get_list (self->references, node->declaration), (gpointer) node);
  }
  return g_steal_pointer (&self);
}

void
fl_kernel_code_free (FlKernelCode *self)
{
  g_ptr_array_unref (self->nodes);
  g_hash_table_unref (self->functions);
  g_hash_table_unref (self->references);
  g_free (self);
}

GPtrArray *
fl_kernel_code_find_callees (const FlKernelCode *self, const FlNode *call)
{
  return call->kind == FL_NODE_CALL ? g_hash_table_lookup (self->functions, call->name) : NULL;
}

GPtrArray *
fl_kernel_code_find_references (const FlKernelCode *self, const FlNode *declaration)
{
  return g_hash_table_lookup (self->references, declaration);
}
