#include "fl-rewrite-variables.h"

static gboolean
is_unset (const FlNode *variable)
{
  const FlNodeType *type = variable->type;

  return variable->kind == FL_NODE_VARIABLE && variable->n_children == 0 &&
         type->space == FL_SPACE_PRIVATE && !type->is_const && type->size_bytes > 0 &&
         type->class != FL_CLASS_OTHER && !(variable->flags & FL_NODE_IS_STATIC);
}

/* The last warning, or NULL. */
static const FlUnsetUse *
find_warning (const FlRewriter *self, const FlNode *variable)
{
  const FlUnsetUse *found = NULL;

  for (guint i = 0; i < self->tree->unset_uses->len; i++)
    if (g_array_index (self->tree->unset_uses, FlUnsetUse, i).variable == variable)
      found = &g_array_index (self->tree->unset_uses, FlUnsetUse, i);
  return found;
}

static char *
write_choice (guint site)
{
  return g_strdup_printf ("faultline_choose (faultline, %u, FAULTLINE_UNSET)", site);
}

/* Variables that share a bit can only hide each other's faults. */
static char *
write_declared_bit (guint site)
{
  return g_strdup_printf ("(1u << %u)", site % 32);
}

/* Returns the expression that chooses its stand-in. */
static char *
add_site (FlRewriter *self, const FlNode *variable)
{
  const FlUnsetUse *warning = find_warning (self, variable);
  guint index = fl_rewriter_add_site (self, variable, FL_SITE_VARIABLE, variable->name);
  FlWarnedVariable warned = { .variable = variable, .site = index };
  FlSite *site = fl_rewritten_kernel_site (self->result, index);
  g_autofree char *choice = write_choice (index);
  g_autofree char *bit = write_declared_bit (index);

  if (warning == NULL)
    return g_steal_pointer (&choice);
  site->warned_line = warning->use->line;
  site->is_surely_unset = warning->is_certain;
  g_array_append_val (self->warned, warned);
  return g_strdup_printf ("(faultline->declared |= %s, %s)", bit, choice);
}

/* Returns an expression that gives the variable @name its stand-in. */
static char *
write_filling (const char *name, const FlNodeType *type, const char *choice)
{
  const FlNodeType *number = type;

  if (type->class == FL_CLASS_BOOL)
    return g_strdup_printf ("%s = (%s) != 0", name, choice);
  while (number->class == FL_CLASS_ARRAY)
    number = number->target;
  return g_strdup_printf ("faultline_fill_bytes (%s, (__private void *) &%s, %u, %u, %d)", choice,
                          name, type->size_bytes,
                          number->class == FL_CLASS_NUMBER ? fl_element_size (number->element) : 4,
                          fl_node_type_is_float (number));
}

/* The stand-in must be in place before the next declarator, whose initialiser may set the variable,
 * as in "float c, s = sincos (x, &c)". What takes no initialiser is filled by a declarator of its
 * own. */
static void
append_stand_in (FlRewriter *self, GString *text, const FlNode *variable)
{
  g_autofree char *choice = add_site (self, variable);
  g_autofree char *filling = NULL;

  if (fl_node_type_is_computed (variable->type)) {
    g_string_append_printf (text, "= faultline_stand_in_%s (%s) ",
                            fl_rewriter_use_type (self, variable->type), choice);
    return;
  }
  filling = write_filling (variable->name, variable->type, choice);
  g_string_append_printf (text,
                          ", *faultline_for_%1$s = (%2$s, (__typeof__ (faultline_for_%1$s)) 0) ",
                          variable->name, filling);
}

/* A variable's own extent leaves out the attributes that follow it. */
static guint
find_end_of_declarator (const FlTokens *tokens, const FlNode *variable)
{
  guint next = fl_tokens_find (tokens, variable->end);
  guint end = variable->end;

  while (next < tokens->count && !fl_tokens_is (tokens, next, ",") &&
         !fl_tokens_is (tokens, next, ";")) {
    if (fl_tokens_get_nesting (tokens, next) > 0)
      next = MIN (fl_tokens_find_closing (tokens, next), tokens->count - 1);
    end = tokens->items[next++].end;
  }
  return end;
}

/* A variable with an initialiser is unset within that, and after a jump past it. */
static char *
rewrite_initialiser (FlRewriter *self, const FlNode *variable)
{
  const FlTokens *tokens = &self->tree->tokens;
  const FlNode *initialiser = variable->children[0];
  g_autofree char *value = self->rewrite (self, initialiser);
  g_autofree char *choice = NULL;
  g_autofree char *filling = NULL;

  if (find_warning (self, variable) == NULL ||
      fl_tokens_is (tokens, fl_tokens_find (tokens, initialiser->begin), "{"))
    return g_steal_pointer (&value);
  choice = add_site (self, variable);
  filling = write_filling (variable->name, variable->type, choice);
  return g_strdup_printf ("(%s, %s)", filling, value);
}

char *
fl_rewrite_declaration (FlRewriter *self, const FlNode *node)
{
  GString *text = g_string_new (NULL);
  guint reached = node->begin;

  for (guint i = 0; i < node->n_children; i++) {
    const FlNode *child = node->children[i];

    if (is_unset (child)) {
      guint end = find_end_of_declarator (&self->tree->tokens, child);

      fl_rewriter_append_text (self, text, reached, end);
      append_stand_in (self, text, child);
      reached = end;
    } else if (child->n_children > 0 && !(child->flags & FL_NODE_IS_STATIC)) {
      const FlNode *initialiser = child->children[0];
      g_autofree char *rewritten = rewrite_initialiser (self, child);

      fl_rewriter_append_text (self, text, reached, initialiser->begin);
      g_string_append_printf (text, "%s ", rewritten);
      reached = initialiser->end;
    }
  }
  fl_rewriter_append_text (self, text, reached, node->end);
  return g_string_free (text, FALSE);
}

/* Whether another variable of the same name is declared between the two. */
static gboolean
may_be_hidden (const FlNode *variable, const FlNode *label)
{
  for (const FlNode *node = variable + 1; node < label; node++)
    if (fl_node_is (node, FL_NODE_VARIABLE, variable->name))
      return TRUE;
  return FALSE;
}

/* A jump may pass over a declaration, and so over its stand-in. */
char *
fl_rewrite_label (FlRewriter *self, const FlNode *node)
{
  const FlNode *statement = node->n_children > 0 ? node->children[node->n_children - 1] : NULL;
  g_autofree char *rewritten = NULL;
  GString *text;

  if (statement == NULL)
    return fl_rewriter_splice (self, node, NULL);
  text = g_string_new (NULL);
  fl_rewriter_append_text (self, text, node->begin, statement->begin);
  for (guint i = 0; i < self->warned->len; i++) {
    const FlWarnedVariable *warned = &g_array_index (self->warned, FlWarnedVariable, i);
    const FlNode *variable = warned->variable;
    g_autofree char *bit = write_declared_bit (warned->site);
    g_autofree char *choice = write_choice (warned->site);
    g_autofree char *filling = write_filling (variable->name, variable->type, choice);

    /* The filling stands in a condition, since the whole must remain one statement. */
    if (fl_node_contains (variable->parent->parent, node) && !may_be_hidden (variable, node))
      g_string_append_printf (text,
                              "if (!(faultline->declared & %1$s) && "
                              "(faultline->declared |= %1$s, %2$s, false)) {} else ",
                              bit, filling);
  }
  rewritten = self->rewrite (self, statement);
  g_string_append_printf (text, "%s ", rewritten);
  fl_rewriter_append_text (self, text, statement->end, node->end);
  return g_string_free (text, FALSE);
}

static gboolean
may_lack_result (const FlNode *body)
{
  const FlNode *last = body->n_children > 0 ? body->children[body->n_children - 1] : body;

  return body->parent->type->class != FL_CLASS_OTHER && !fl_node_is (last, FL_NODE_JUMP, "return");
}

/* The type of a call is the one way to name any result's type. */
static char *
write_call (const FlNode *function)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s (faultline", function->name);
  for (guint i = 0; i + 1 < function->n_children; i++)
    g_string_append_printf (text, ", %s", function->children[i]->name);
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

char *
fl_rewrite_function_body (FlRewriter *self, const FlNode *node)
{
  const FlNode *function = node->parent;
  g_autofree char *body = self->rewrite (self, node);
  g_autofree char *call = NULL;
  g_autofree char *choice = NULL;
  g_autofree char *filling = NULL;
  guint site;

  if (!may_lack_result (node))
    return g_steal_pointer (&body);
  site = fl_rewriter_add_site (self, function, FL_SITE_OPERATION, function->name);
  call = write_call (function);
  choice = g_strdup_printf ("faultline_choose (faultline, %u, FAULTLINE_UNWRITTEN)", site);
  filling = write_filling ("faultline_result", function->type, choice);
  return g_strdup_printf ("{ %s FAULTLINE_TYPE_OF (%s) faultline_result; "
                          "faultline_report (faultline, %u, FAULTLINE_UNWRITTEN, 0, 0, 0, 0); "
                          "%s; return faultline_result; }\n",
                          body, call, site, filling);
}
