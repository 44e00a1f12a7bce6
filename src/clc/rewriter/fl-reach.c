#include "fl-reach.h"

#include <glib/gi18n.h>

void
fl_reach_free (FlReach *self)
{
  g_ptr_array_unref (self->functions);
  g_hash_table_unref (self->definitions);
  g_ptr_array_unref (self->trees);
  g_free (self);
}

static void
add_definitions (FlReach *self, const FlTree *tree)
{
  for (guint i = 0; i < tree->roots->len; i++) {
    const FlNode *root = g_ptr_array_index (tree->roots, i);

    if (root->kind != FL_NODE_FUNCTION || fl_node_get_body (root) == NULL)
      continue;
    if (!g_hash_table_contains (self->definitions, root->name))
      g_hash_table_insert (self->definitions, (gpointer) root->name, g_ptr_array_new ());
    g_ptr_array_add (g_hash_table_lookup (self->definitions, root->name), (gpointer) root);
  }
}

/* Adds to @roots, which are FlNode, all the functions that they lead to. */
static void
add_callees (const FlReach *self, GPtrArray *roots)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < roots->len; i++)
    FL_NODE_FOREACH (node, g_ptr_array_index (roots, i)) {
      GPtrArray *callees = fl_reach_find_callees (self, node);

      if (callees != NULL && g_hash_table_add (seen, callees))
        g_ptr_array_extend (roots, callees, NULL, NULL);
    }
}

FlReach *
fl_reach_new (const FlProgram *program, const char *kernel, const FlClcOptions *options,
              GError **error)
{
  g_autoptr (FlReach) self = g_new0 (FlReach, 1);
  GPtrArray *named;

  self->trees = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_tree_free);
  self->definitions =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->functions = g_ptr_array_new ();
  if (program->spirv != NULL) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("A SPIR-V program has no source code."));
    return NULL;
  }
  for (guint i = 0; i < program->sources->len; i++) {
    FlTree *tree = fl_tree_read (program, fl_program_source (program, i), options, error);

    if (tree == NULL)
      return NULL;
    g_ptr_array_add (self->trees, tree);
    add_definitions (self, tree);
  }

  named = g_hash_table_lookup (self->definitions, kernel);
  if (named == NULL) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("libclang does not find the kernel “%s”."), kernel);
    return NULL;
  }
  self->kernel = g_ptr_array_index (named, 0);
  g_ptr_array_add (self->functions, (gpointer) self->kernel);
  add_callees (self, self->functions);
  return g_steal_pointer (&self);
}

GPtrArray *
fl_reach_find_callees (const FlReach *self, const FlNode *node)
{
  return node->kind == FL_NODE_CALL ? g_hash_table_lookup (self->definitions, node->name) : NULL;
}

const FlBuiltIn *
fl_reach_find_built_in (const FlReach *self, const FlNode *node)
{
  if (node->kind != FL_NODE_CALL || fl_reach_find_callees (self, node) != NULL)
    return NULL;
  return fl_built_in_find (node->name);
}

gboolean
fl_reach_leads_to_barrier (const FlReach *self, const FlNode *root)
{
  g_autoptr (GPtrArray) roots = g_ptr_array_new ();

  g_ptr_array_add (roots, (gpointer) root);
  add_callees (self, roots);
  for (guint i = 0; i < roots->len; i++)
    FL_NODE_FOREACH (node, g_ptr_array_index (roots, i)) {
      const FlBuiltIn *built_in = fl_reach_find_built_in (self, node);

      if (built_in != NULL && (built_in->role == FL_ROLE_BARRIER || built_in->role == FL_ROLE_WAIT))
        return TRUE;
    }
  return FALSE;
}
