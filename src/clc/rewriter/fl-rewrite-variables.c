#include "fl-rewrite-variables.h"

static gboolean
is_unset (const FlNode *variable)
{
  const FlNodeType *type = variable->type;

  return variable->kind == FL_NODE_VARIABLE && variable->n_children == 0 &&
         type->space == FL_SPACE_PRIVATE && !type->is_const && type->size_bytes > 0 &&
         type->class != FL_CLASS_OTHER && !(variable->flags & FL_NODE_IS_STATIC);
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
      g_autofree char *rewritten = self->rewrite (self, initialiser);

      fl_rewriter_append_text (self, text, reached, initialiser->begin);
      g_string_append_printf (text, "%s ", rewritten);
      reached = initialiser->end;
    }
  }
  fl_rewriter_append_text (self, text, reached, node->end);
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
