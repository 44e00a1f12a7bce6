#include "fl-rewrite-control.h"

/* The real barrier always has both fences, since the shadows need them. */
char *
fl_rewrite_barrier (FlRewriter *self, const FlNode *call, FlRole role, GStrv arguments)
{
  static const char *const both = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
  guint site = fl_rewriter_add_site (self, call, FL_SITE_BARRIER, call->name);
  const char *fences = role == FL_ROLE_BARRIER && arguments[0] != NULL ? arguments[0] : both;

  return g_strdup_printf ("(faultline_arrive (faultline, %u, %s), barrier (%s))", site, fences,
                          both);
}

static gboolean
has_barrier_after (const FlRewriter *self, const FlNode *node)
{
  for (; node->parent != NULL; node = node->parent) {
    const FlNode *parent = node->parent;

    if (parent->kind == FL_NODE_LOOP && fl_reach_leads_to_barrier (self->reach, parent))
      return TRUE;
    for (guint i = fl_node_get_index (node) + 1; i < parent->n_children; i++)
      if (fl_reach_leads_to_barrier (self->reach, parent->children[i]))
        return TRUE;
  }
  return FALSE;
}

/* The loop or the switch that a break or a continue belongs to. */
static const FlNode *
find_jump_target (const FlNode *jump)
{
  gboolean is_break = g_str_equal (jump->name, "break");
  const FlNode *node = jump;

  for (; node->parent != NULL; node = node->parent) {
    if (node->kind == FL_NODE_LOOP)
      break;
    if (is_break && fl_node_is (node, FL_NODE_BRANCH, "switch"))
      break;
  }
  return node;
}

static gboolean
may_skip_barrier (const FlRewriter *self, const FlNode *jump)
{
  if (g_str_equal (jump->name, "return"))
    return has_barrier_after (self, jump);
  if (g_str_equal (jump->name, "goto"))
    return fl_reach_leads_to_barrier (self->reach, fl_node_get_root (jump));
  return fl_reach_leads_to_barrier (self->reach, find_jump_target (jump));
}

static gboolean
governs_barrier (const FlRewriter *self, const FlNode *statement)
{
  if (fl_reach_leads_to_barrier (self->reach, statement))
    return TRUE;
  FL_NODE_FOREACH (node, statement)
    if (node->kind == FL_NODE_JUMP && may_skip_barrier (self, node))
      return TRUE;
  return FALSE;
}

static gboolean
counts_barriers (const FlRewriter *self)
{
  return self->freedoms == 0 && self->watching == FL_WATCHING_NONE &&
         self->result->facts.has_barriers;
}

char *
fl_rewrite_condition (FlRewriter *self, const FlNode *condition, const char *text)
{
  gboolean is_switch = g_str_equal (condition->parent->name, "switch");

  if (!counts_barriers (self) || condition->kind == FL_NODE_CONSTANT ||
      !governs_barrier (self, condition->parent))
    return g_strdup (text);
  self->result->has_barrier_conditions = TRUE;
  return g_strdup_printf (
      "({ __auto_type faultline_outcome = %s(%s); "
      "faultline->path_hash = faultline_follow (faultline->path_hash, faultline_outcome); "
      "faultline_outcome; })",
      is_switch ? "" : "!!", text);
}

/* A run for freedom, or a watched one, may leave groups out before their first barrier. If such a
 * kernel has several ends after a barrier, PoCL sends a whole group to the one that its first
 * work-item takes. */
static gboolean
needs_single_end (const FlRewriter *self)
{
  gboolean leaves_out = self->freedoms != 0 || self->watching == FL_WATCHING_CHECKED;

  return leaves_out && self->result->facts.has_barriers;
}

const char *
fl_rewrite_kernel_end (const FlRewriter *self)
{
  if (needs_single_end (self))
    return "faultline_end: (void) *(volatile __global uchar *) faultline_marks;";
  return counts_barriers (self) ? "faultline_finish (faultline);" : "";
}

char *
fl_rewrite_jump (FlRewriter *self, const FlNode *node)
{
  g_autofree char *last = NULL;

  if (!(counts_barriers (self) || needs_single_end (self)) || !g_str_equal (node->name, "return") ||
      fl_node_get_root (node) != self->reach->kernel)
    return fl_rewriter_splice (self, node, NULL);
  last = node->n_children > 0 ? self->rewrite (self, node->children[0]) : g_strdup ("");
  if (needs_single_end (self))
    return g_strdup_printf ("do { %s; goto faultline_end; } while (0)", last);
  return g_strdup_printf ("do { %s; %s return; } while (0)", last, fl_rewrite_kernel_end (self));
}
