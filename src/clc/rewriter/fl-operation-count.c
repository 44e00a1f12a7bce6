#include "fl-operation-count.h"

#include <math.h>

#define USUAL_ITERATIONS 8

typedef struct {
  const FlLaunch *launch;
  const FlReach *reach;
  GHashTable *counts; /* A function → its count, as a double. */
} Counter;

static double
read_argument (const Counter *self, const FlNode *parameter)
{
  guint index = fl_node_get_index (parameter);
  const FlArgument *argument;

  if (index >= self->launch->arguments->len || !fl_node_type_is_whole (parameter->type))
    return NAN;
  argument = fl_launch_argument (self->launch, index);
  if (argument->kind != FL_ARGUMENT_VALUE ||
      argument->size_bytes != fl_element_size (parameter->type->element))
    return NAN;
  return fl_element_to_double (parameter->type->element,
                               fl_element_load (parameter->type->element,
                                                self->launch->values->data + argument->value_offset,
                                                0));
}

/* NaN if it cannot be told. */
static double
evaluate (const Counter *self, const FlNode *node)
{
  node = fl_node_strip (node);
  if (node->flags & FL_NODE_HAS_VALUE)
    return (double) node->value;
  if (node->declaration != NULL && node->declaration->parent == self->reach->kernel)
    return read_argument (self, node->declaration);
  return NAN;
}

static double
find_bound (const Counter *self, const FlNode *condition)
{
  FL_NODE_FOREACH (node, condition)
    if (fl_node_is (node, FL_NODE_BINARY, "<") || fl_node_is (node, FL_NODE_BINARY, "<="))
      return evaluate (self, node->children[1]);
  return NAN;
}

/* Only the usual form, which counts upwards from near 0, is understood. */
static double
count_iterations (const Counter *self, const FlNode *loop)
{
  double bound = NAN;
  double step = NAN;

  for (guint i = 0; i < loop->n_children; i++) {
    const FlNode *child = loop->children[i];

    if (child->flags & FL_NODE_IS_CONDITION)
      bound = find_bound (self, child);
    else if (g_str_equal (child->name, "++") && isnan (step))
      step = 1;
    else if (fl_node_is (child, FL_NODE_ASSIGNMENT, "+=") && isnan (step))
      step = evaluate (self, child->children[1]);
  }
  return bound >= 0 && step > 0 ? MAX (bound / step, 1) : USUAL_ITERATIONS;
}

static double count_node (const Counter *self, const FlNode *node);

/* A function that calls itself is counted once. */
static double
count_function (const Counter *self, const FlNode *function)
{
  double *count = g_hash_table_lookup (self->counts, function);

  if (count == NULL) {
    count = g_new0 (double, 1);
    g_hash_table_insert (self->counts, (gpointer) function, count);
    *count = count_node (self, function);
  }
  return *count;
}

static double
count_node (const Counter *self, const FlNode *node)
{
  GPtrArray *callees = fl_reach_find_callees (self->reach, node);
  double count = node->kind >= FL_NODE_PREFIX ? 1 : 0;

  for (guint i = 0; i < node->n_children; i++)
    count += count_node (self, node->children[i]);
  if (callees != NULL)
    count += count_function (self, g_ptr_array_index (callees, 0));
  return node->kind == FL_NODE_LOOP ? count * count_iterations (self, node) : count;
}

double
fl_launch_count_operations (const FlLaunch *launch, const FlReach *reach)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Counter self = { .launch = launch, .reach = reach, .counts = counts };

  return (double) fl_launch_count_items (launch) * MAX (count_function (&self, reach->kernel), 1);
}
