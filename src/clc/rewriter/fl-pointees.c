#include "fl-pointees.h"

static const FlPointeeSet lost = { .is_lost = TRUE };

void
fl_pointees_free (FlPointees *self)
{
  g_ptr_array_unref (self->objects);
  g_hash_table_unref (self->indices);
  g_hash_table_unref (self->held);
  g_free (self);
}

static FlPointeeSet
set_of (int index)
{
  FlPointeeSet set = { .is_lost = index < 0 };

  if (index >= 0)
    set.objects[index / 64] = (guint64) 1 << index % 64;
  return set;
}

static FlPointeeSet
unite (FlPointeeSet one, FlPointeeSet other)
{
  for (guint i = 0; i < G_N_ELEMENTS (one.objects); i++)
    one.objects[i] |= other.objects[i];
  one.is_lost |= other.is_lost;
  one.is_literal |= other.is_literal;
  return one;
}

int
fl_pointees_find_variable (const FlPointees *self, const FlNode *variable)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->indices, variable)) - 1;
}

static gboolean
is_followed (const FlNode *node)
{
  FlTypeClass class = node->type->class;

  return class == FL_CLASS_POINTER || class == FL_CLASS_IMAGE || class == FL_CLASS_SAMPLER;
}

static FlPointeeSet
get_held (const FlPointees *self, const FlNode *holder)
{
  const FlPointeeSet *set = g_hash_table_lookup (self->held, holder);

  return set != NULL ? *set : (FlPointeeSet){ 0 };
}

static FlPointeeSet
of_variable (const FlPointees *self, const FlNode *variable)
{
  /* Anything may have been stored through its address. */
  if (variable == NULL || fl_pointees_find_variable (self, variable) >= 0)
    return lost;
  if ((variable->flags & FL_NODE_IS_STATIC) && variable->n_children > 0) {
    const FlNode *initialiser = variable->children[0];

    return initialiser->kind == FL_NODE_CONSTANT ? fl_pointees_of_value (self, initialiser) : lost;
  }
  return get_held (self, variable);
}

static FlPointeeSet
of_call (const FlPointees *self, const FlNode *call)
{
  GPtrArray *callees = fl_reach_find_callees (self->reach, call);
  FlPointeeSet set = { .is_lost = callees == NULL };

  for (guint i = 0; callees != NULL && i < callees->len; i++)
    set = unite (set, get_held (self, g_ptr_array_index (callees, i)));
  return set;
}

/* Of an addition or a subscript, either of whose operands may be the pointer. */
static const FlNode *
find_pointer_operand (const FlNode *node)
{
  return node->children[node->children[1]->type->class == FL_CLASS_POINTER ? 1 : 0];
}

FlPointeeSet
fl_pointees_of_value (const FlPointees *self, const FlNode *value)
{
  if (value->type->class == FL_CLASS_ARRAY)
    return fl_pointees_of_place (self, value);
  if (value->kind == FL_NODE_CONSTANT)
    return value->type->class == FL_CLASS_SAMPLER ? set_of (fl_pointees_find_variable (self, value))
                                                  : (FlPointeeSet){ 0 };
  if (!is_followed (value))
    return lost;

  switch (value->kind) {
  case FL_NODE_REFERENCE:
    return of_variable (self, value->declaration);
  case FL_NODE_PARENTHESES:
  case FL_NODE_CONVERSION:
  case FL_NODE_CAST:
  case FL_NODE_POSTFIX:
    return fl_pointees_of_value (self, value->children[0]);
  case FL_NODE_PREFIX:
    if (*value->name == '&')
      return fl_pointees_of_place (self, value->children[0]);
    return *value->name == '*' ? lost : fl_pointees_of_value (self, value->children[0]);
  case FL_NODE_BINARY:
  case FL_NODE_ASSIGNMENT:
    return fl_pointees_of_value (self, find_pointer_operand (value));
  case FL_NODE_CONDITIONAL:
    return unite (fl_pointees_of_value (self, value->children[1]),
                  fl_pointees_of_value (self, value->children[2]));
  case FL_NODE_CALL:
    return of_call (self, value);
  default:
    return lost;
  }
}

FlPointeeSet
fl_pointees_of_place (const FlPointees *self, const FlNode *place)
{
  const FlNode *inner;

  if (place->kind == FL_NODE_REFERENCE)
    return set_of (fl_pointees_find_variable (self, place->declaration));
  if (place->kind == FL_NODE_PARENTHESES)
    return fl_pointees_of_place (self, place->children[0]);
  if (place->kind == FL_NODE_SUBSCRIPT)
    inner = find_pointer_operand (place);
  else if (place->kind == FL_NODE_MEMBER || place->kind == FL_NODE_SWIZZLE ||
           fl_node_is (place, FL_NODE_PREFIX, "*"))
    inner = place->children[0];
  else
    return (FlPointeeSet){ .is_literal = TRUE };
  return inner->type->class == FL_CLASS_POINTER ? fl_pointees_of_value (self, inner)
                                                : fl_pointees_of_place (self, inner);
}

/* Whether the variable that @reference names is accessed through an address there. */
static gboolean
needs_address (const FlNode *reference)
{
  const FlNode *place = reference;

  if (reference->type->space == FL_SPACE_LOCAL)
    return TRUE;
  while (place->type->class != FL_CLASS_ARRAY &&
         (place->parent->kind == FL_NODE_PARENTHESES || place->parent->kind == FL_NODE_MEMBER))
    place = place->parent;
  return place->type->class == FL_CLASS_ARRAY || fl_node_is (place->parent, FL_NODE_PREFIX, "&");
}

static void
add_object (FlPointees *self, const FlNode *node)
{
  if (g_hash_table_contains (self->indices, node))
    return;
  g_ptr_array_add (self->objects, (gpointer) node);
  g_hash_table_insert (self->indices, (gpointer) node, GUINT_TO_POINTER (self->objects->len));
}

static void
find_objects (FlPointees *self)
{
  FL_REACH_FOREACH (node, self->reach) {
    const FlNode *variable = node->declaration;
    const FlNode *value =
        variable != NULL && variable->n_children > 0 ? variable->children[0] : node;

    if (value->type->class == FL_CLASS_SAMPLER && (value->flags & FL_NODE_HAS_VALUE))
      add_object (self, value);
    else if (variable != NULL && needs_address (node))
      add_object (self, variable);
  }
}

/* Adds to what @holder may point to. Returns whether that has grown. */
static gboolean
hold (FlPointees *self, const FlNode *holder, FlPointeeSet more)
{
  FlPointeeSet before = get_held (self, holder);
  FlPointeeSet after = unite (before, more);

  if (holder == NULL || memcmp (&before, &after, sizeof after) == 0)
    return FALSE;
  g_hash_table_insert (self->held, (gpointer) holder, g_memdup2 (&after, sizeof after));
  return TRUE;
}

static gboolean
follow_arguments (FlPointees *self, const FlNode *call, GPtrArray *callees)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < callees->len; i++) {
    const FlNode *callee = g_ptr_array_index (callees, i);

    for (guint j = 0; j < MIN (call->n_children, callee->n_children); j++)
      if (is_followed (callee->children[j]))
        has_changed |=
            hold (self, callee->children[j], fl_pointees_of_value (self, call->children[j]));
  }
  return has_changed;
}

static gboolean
follow (FlPointees *self, const FlNode *node)
{
  GPtrArray *callees = fl_reach_find_callees (self->reach, node);
  const FlNode *last = node->n_children > 0 ? node->children[node->n_children - 1] : NULL;

  if (callees != NULL)
    return follow_arguments (self, node, callees);
  if (last == NULL || !is_followed (last))
    return FALSE;
  if (node->kind == FL_NODE_VARIABLE && is_followed (node))
    return hold (self, node, fl_pointees_of_value (self, last));
  if (fl_node_is (node, FL_NODE_ASSIGNMENT, "="))
    return hold (self, fl_node_strip (node->children[0])->declaration,
                 fl_pointees_of_value (self, last));
  if (fl_node_is (node, FL_NODE_JUMP, "return"))
    return hold (self, fl_node_get_root (node), fl_pointees_of_value (self, last));
  return FALSE;
}

FlPointees *
fl_pointees_new (const FlReach *reach)
{
  g_autoptr (FlPointees) self = g_new0 (FlPointees, 1);
  guint n_parameters = reach->kernel->n_children - 1;
  gboolean has_changed = TRUE;

  self->reach = reach;
  self->objects = g_ptr_array_new ();
  self->indices = g_hash_table_new (NULL, NULL);
  self->held = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  for (guint i = 0; i < n_parameters; i++)
    g_ptr_array_add (self->objects, (gpointer) reach->kernel->children[i]);
  find_objects (self);
  if (self->objects->len > FL_MAX_OBJECTS)
    return NULL;

  for (guint i = 0; i < n_parameters; i++)
    hold (self, reach->kernel->children[i], set_of ((int) i));
  while (has_changed) {
    has_changed = FALSE;
    FL_REACH_FOREACH (node, reach)
      has_changed |= follow (self, node);
  }
  return g_steal_pointer (&self);
}

FlSpace
fl_pointees_get_space (const FlPointees *self, guint index)
{
  const FlNode *node = g_ptr_array_index (self->objects, index);

  return index + 1 < self->reach->kernel->n_children ? node->type->target->space
                                                     : node->type->space;
}

GArray *
fl_pointees_list (const FlPointees *self, const FlPointeeSet *set, FlSpace space)
{
  GArray *indices = g_array_new (FALSE, FALSE, sizeof (guint));
  gboolean is_shared = space == FL_SPACE_GLOBAL || space == FL_SPACE_LOCAL;

  /* In other spaces there are literals, which are no objects. */
  if (set->is_literal || (set->is_lost && !is_shared))
    return indices;
  for (guint i = 0; i < self->objects->len; i++)
    if ((set->objects[i / 64] >> i % 64 & 1) ||
        (set->is_lost && fl_pointees_get_space (self, i) == space))
      g_array_append_val (indices, i);
  return indices;
}
