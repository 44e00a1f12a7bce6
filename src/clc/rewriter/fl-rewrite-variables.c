#include "fl-rewrite-variables.h"

static const FlNodeType int_type = { .class = FL_CLASS_NUMBER,
                                     .element = FL_ELEMENT_INT,
                                     .lanes = 1 };

static gboolean
is_unset (const FlNode *variable)
{
  const FlNodeType *type = variable->type;

  return variable->kind == FL_NODE_VARIABLE && variable->n_children == 0 &&
         type->space == FL_SPACE_PRIVATE && !type->is_const && type->size_bytes > 0 &&
         !(variable->flags & FL_NODE_IS_STATIC);
}

/* Returns the expression that chooses its stand-in. */
static char *
add_site (FlRewriter *self, const FlNode *variable)
{
  guint index = fl_rewriter_add_site (self, variable, FL_SITE_VARIABLE, variable->name);
  FlSite *site = fl_rewritten_kernel_site (self->result, index);

  for (guint i = 0; i < self->tree->unset_uses->len; i++) {
    const FlUnsetUse *warning = &g_array_index (self->tree->unset_uses, FlUnsetUse, i);

    if (warning->variable == variable) {
      site->warned_line = warning->use->line;
      site->is_surely_unset = warning->is_certain;
    }
  }
  return g_strdup_printf ("faultline_choose (faultline, %u, FAULTLINE_UNSET)", index);
}

/* NULL unless it is a number or a bool. */
static char *
write_stand_in (FlRewriter *self, const FlNode *variable)
{
  const FlNodeType *type = variable->type->class == FL_CLASS_BOOL ? &int_type : variable->type;
  g_autofree char *choice = NULL;

  if (!fl_node_type_is_computed (type))
    return NULL;
  choice = add_site (self, variable);
  return g_strdup_printf ("faultline_stand_in_%s (%s)", fl_rewriter_use_type (self, type), choice);
}

static void
append_filling (FlRewriter *self, GString *text, const FlNode *variable)
{
  g_autofree char *stand_in = write_stand_in (self, variable);
  const FlNodeType *number = variable->type;
  g_autofree char *choice = NULL;

  if (stand_in != NULL) {
    g_string_append_printf (text, "%s = %s;\n", variable->name, stand_in);
    return;
  }
  while (number->class == FL_CLASS_ARRAY)
    number = number->target;
  choice = add_site (self, variable);
  g_string_append_printf (text, "faultline_fill_bytes (%s, (__private void *) &%s, %u, %u, %d);\n",
                          choice, variable->name, variable->type->size_bytes,
                          number->class == FL_CLASS_NUMBER ? fl_element_size (number->element) : 4,
                          fl_node_type_is_float (number));
}

/* Where no statement can follow, as in the head of a loop, an initialiser must do. */
static gboolean
is_followed_by_statements (const FlNode *declaration)
{
  return declaration->parent->kind == FL_NODE_BLOCK;
}

char *
fl_rewrite_declaration (FlRewriter *self, const FlNode *node)
{
  g_autofree char *declared = fl_rewriter_splice (self, node, NULL);
  GString *text = g_string_new (declared);

  for (guint i = 0; i < node->n_children && is_followed_by_statements (node); i++)
    if (is_unset (node->children[i]) && node->children[i]->type->class != FL_CLASS_OTHER)
      append_filling (self, text, node->children[i]);
  return g_string_free (text, FALSE);
}

char *
fl_rewrite_variable (FlRewriter *self, const FlNode *node)
{
  g_autofree char *stand_in = NULL;
  GString *text;

  if (node->n_children > 0 && !(node->flags & FL_NODE_IS_STATIC))
    return fl_rewriter_splice (self, node, NULL);
  text = g_string_new (NULL);
  fl_rewriter_append_text (self, text, node->begin, node->end);
  if (is_unset (node) && !is_followed_by_statements (node->parent))
    stand_in = write_stand_in (self, node);
  if (stand_in != NULL)
    g_string_append_printf (text, "= %s", stand_in);
  return g_string_free (text, FALSE);
}
