#include "fl-rewrite-watch.h"

#include "fl-node-facts.h"
#include "fl-rewrite-nodes.h"
#include "fl-text.h"

static char *
rewrite_unwatched (FlRewriter *self, const FlNode *node)
{
  if (self->watching == FL_WATCHING_CHECKED)
    return fl_rewrite_node (self, node);
  if (fl_reach_find_callees (self->reach, node) != NULL)
    return fl_rewrite_call (self, node);
  return fl_rewriter_splice (self, node, NULL);
}

/* An expression of type void. */
static char *
write_record (const FlRewriter *self, int index, const char *value)
{
  const FlWatchSite *site = fl_watch_plan_site (self->plan, index);
  const char *type = fl_rewriter_name_type (site->element, site->lanes);

  if (site->lanes == 0 || site->stored != FL_NO_SITE)
    return g_strdup_printf ("FAULTLINE_MARK (%d, FAULTLINE_LOGGED_VALUE)", index);
  return g_strdup_printf ("FAULTLINE_WATCH (%d, %s, %s)", index, type, value);
}

/* @step is added to the recorded value, since x++ gives the old one. */
static char *
watch_value (const FlRewriter *self, int index, const FlNode *node, const char *text,
             const char *step)
{
  const FlWatchSite *site = fl_watch_plan_site (self->plan, index);
  const char *type = site->is_truth ? "bool" : fl_rewriter_name_type (site->element, site->lanes);
  g_autofree char *value = g_strconcat ("faultline_watched", step, NULL);
  g_autofree char *record = write_record (self, index, value);

  if (node->type->class == FL_CLASS_OTHER)
    return g_strdup_printf ("(%s, %s)", text, record);
  return g_strdup_printf ("({ %s faultline_watched = (%s); %s; faultline_watched; })",
                          site->lanes > 0 ? type : "__auto_type", text, record);
}

/* The place is read once more, and nothing inside it is recorded twice. */
static char *
watch_old_value (FlRewriter *self, int index, const FlNode *assignment, const char *text)
{
  g_autofree char *place = NULL;
  g_autofree char *record = NULL;

  self->rewrite = rewrite_unwatched;
  place = self->rewrite (self, assignment->children[0]);
  self->rewrite = fl_rewrite_watched_node;
  record = write_record (self, index, place);
  return g_strdup_printf ("(%s, %s)", record, text);
}

static char *
watch_expression (FlRewriter *self, const FlNode *node)
{
  int old_value = fl_watch_plan_find (self->plan->old_values, node);
  int value = fl_watch_plan_find (self->plan->values, node);
  int use = fl_watch_plan_find (self->plan->uses, node);
  const char *step = "";
  g_autofree char *text = rewrite_unwatched (self, node);

  if (node->kind == FL_NODE_POSTFIX)
    step = *node->name == '+' ? " + 1" : " - 1";
  if (old_value != FL_NO_SITE)
    fl_text_take (&text, watch_old_value (self, old_value, node, text));
  if (value != FL_NO_SITE && fl_reach_find_callees (self->reach, node) != NULL)
    fl_text_take (
        &text, g_strdup_printf ("(FAULTLINE_MARK (%d, FAULTLINE_LOGGED_CALL), %s)", value, text));
  if (value != FL_NO_SITE)
    fl_text_take (&text, watch_value (self, value, node, text, step));
  if (use != FL_NO_SITE)
    fl_text_take (&text, watch_value (self, use, node, text, ""));
  return g_steal_pointer (&text);
}

/* The record stands in a condition, since the body must remain one statement. */
static char *
watch_iteration (const FlRewriter *self, int index, const char *body)
{
  g_autofree char *record =
      write_record (self, index, fl_watch_plan_site (self->plan, index)->name);

  return g_strdup_printf ("if ((%s, 0)) {} else %s", record, body);
}

static char *
watch_function_body (const FlRewriter *self, const FlNode *function, const char *body)
{
  GString *text = g_string_new ("{ ");

  FL_NODE_FOREACH (node, function) {
    int index = fl_watch_plan_find (self->plan->starts, node);
    g_autofree char *record = NULL;

    if (node->kind == FL_NODE_BLOCK)
      break;
    if (index == FL_NO_SITE)
      continue;
    record = write_record (self, index, node->name);
    g_string_append_printf (text, "%s;\n", record);
  }
  return g_string_free (g_string_append (text, strchr (body, '{') + 1), FALSE);
}

char *
fl_rewrite_watched_node (FlRewriter *self, const FlNode *node)
{
  const FlNode *parent = node->parent;
  g_autofree char *text = watch_expression (self, node);
  int loop =
      parent->kind == FL_NODE_LOOP ? fl_watch_plan_find (self->plan->starts, parent) : FL_NO_SITE;

  if (parent->kind == FL_NODE_FUNCTION && strchr (text, '{') != NULL)
    return watch_function_body (self, parent, text);
  if (loop != FL_NO_SITE && node == fl_loop_get_body (parent))
    return watch_iteration (self, loop, text);
  return g_steal_pointer (&text);
}
