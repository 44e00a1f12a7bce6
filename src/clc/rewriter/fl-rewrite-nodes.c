#include "fl-rewrite-nodes.h"

#include "fl-rewrite-arithmetic.h"
#include "fl-rewrite-control.h"
#include "fl-rewrite-images.h"
#include "fl-rewrite-places.h"
#include "fl-rewrite-transfers.h"
#include "fl-rewrite-variables.h"

static char *
rewrite_built_in (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in, GStrv arguments)
{
  char *transfer;

  switch (built_in->role) {
  case FL_ROLE_BARRIER:
  case FL_ROLE_WAIT:
    return fl_rewrite_barrier (self, call, built_in->role, arguments);
  case FL_ROLE_IMAGE_READ:
  case FL_ROLE_IMAGE_WRITE:
    return fl_rewrite_image_call (self, call, built_in->role, arguments);
  case FL_ROLE_GLOBAL_ID:
  case FL_ROLE_GROUP_ID:
    if (!fl_rewriter_varies (self, FL_FREEDOM_ORDER))
      return NULL;
    if (arguments[0] == NULL)
      return g_strdup_printf ("faultline_%s (faultline)", call->name);
    return g_strdup_printf ("faultline_%s (faultline, %s)", call->name, arguments[0]);
  default:
    transfer = fl_rewrite_transfer (self, call, built_in, arguments);
    return transfer != NULL ? transfer : fl_rewrite_computation (self, call, built_in, arguments);
  }
}

char *
fl_rewrite_call (FlRewriter *self, const FlNode *call)
{
  const FlBuiltIn *built_in = fl_reach_find_built_in (self->reach, call);
  gboolean is_own = fl_reach_find_callees (self->reach, call) != NULL;
  g_auto (GStrv) arguments = g_new0 (char *, call->n_children + 1);
  g_autofree char *joined = NULL;
  char *rewritten;

  for (guint i = 0; i < call->n_children; i++) {
    arguments[i] = self->rewrite (self, call->children[i]);
    if (built_in == NULL && !is_own && call->children[i]->type->class == FL_CLASS_POINTER)
      fl_rewriter_note_unchecked (self, call);
  }
  rewritten = built_in != NULL ? rewrite_built_in (self, call, built_in, arguments) : NULL;
  if (rewritten != NULL)
    return rewritten;
  joined = g_strjoinv (", ", arguments);
  if (!is_own)
    return g_strdup_printf ("%s (%s)", call->name, joined);
  return g_strdup_printf ("%s (faultline%s%s)", call->name, call->n_children > 0 ? ", " : "",
                          joined);
}

static char *
rewrite_binary (FlRewriter *self, const FlNode *node)
{
  g_autofree char *left = NULL;
  g_autofree char *right = NULL;

  if (!fl_operator_is_rewritten (self, *node->name, node->type) ||
      node->children[0]->type->class != FL_CLASS_NUMBER)
    return fl_rewriter_splice (self, node, NULL);
  left = self->rewrite (self, node->children[0]);
  right = self->rewrite (self, node->children[1]);
  return fl_rewrite_operation (self, node, node->name, node->type, left, right);
}

static char *
rewrite_prefix (FlRewriter *self, const FlNode *node)
{
  g_autofree char *operand = NULL;

  if (fl_node_is_increment (node))
    return fl_rewrite_assignment (self, node);
  if (g_str_equal (node->name, "&")) {
    operand = fl_rewrite_place (self, node->children[0]);
    return fl_rewriter_splice (self, node, operand);
  }
  if (!g_str_equal (node->name, "-") || !fl_node_type_is_whole (node->type))
    return fl_rewriter_splice (self, node, NULL);
  operand = self->rewrite (self, node->children[0]);
  return fl_rewrite_operation (self, node, "-", node->type, "0", operand);
}

static char *
rewrite_conversion (FlRewriter *self, const FlNode *node)
{
  const FlNode *child = node->children[0];
  g_autofree char *operand = self->rewrite (self, child);
  g_autofree char *checked =
      fl_rewrite_converted (self, node, operand, child->type, node->type, 'z');

  return fl_rewriter_splice (self, node, checked);
}

static char *
rewrite_by_kind (FlRewriter *self, const FlNode *node)
{
  if (fl_node_is_place (node))
    return node->type->class == FL_CLASS_ARRAY ? fl_rewrite_place (self, node)
                                               : fl_rewrite_load (self, node);
  switch (node->kind) {
  case FL_NODE_DECLARATION:
    return fl_rewrite_declaration (self, node);
  case FL_NODE_LABEL:
    return fl_rewrite_label (self, node);
  case FL_NODE_JUMP:
    return fl_rewrite_jump (self, node);
  case FL_NODE_CONVERSION:
  case FL_NODE_CAST:
    return rewrite_conversion (self, node);
  case FL_NODE_PREFIX:
    return rewrite_prefix (self, node);
  case FL_NODE_POSTFIX:
  case FL_NODE_ASSIGNMENT:
    return fl_rewrite_assignment (self, node);
  case FL_NODE_BINARY:
    return rewrite_binary (self, node);
  case FL_NODE_CALL:
    return fl_rewrite_call (self, node);
  default:
    return fl_rewriter_splice (self, node, NULL);
  }
}

char *
fl_rewrite_node (FlRewriter *self, const FlNode *node)
{
  g_autofree char *text = rewrite_by_kind (self, node);

  if (node->flags & FL_NODE_IS_CONDITION)
    return fl_rewrite_condition (self, node, text);
  return fl_rewrite_index (self, node, text);
}
