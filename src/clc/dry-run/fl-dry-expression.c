#include "fl-dry-expression.h"

#include "fl-dry-built-ins.h"
#include "fl-dry-operators.h"

#define MOST_ARGUMENTS_ON_STACK 6

/* What an expression names: a variable, or else whatever @pointer points to. */
typedef struct {
  FlDryValue *variable;
  FlDryValue pointer;
  const FlNode *swizzle; /* That takes some of its lanes, or NULL. */
} Place;

static FlDryValue
enter_member (FlDryValue pointer, const FlNode *member)
{
  const FlNodeType *whole = member->children[0]->type;

  if (pointer.whole_bytes == 0)
    pointer.whole_bytes =
        fl_node_type_is_address (whole) ? whole->target->size_bytes : whole->size_bytes;
  if (member->kind == FL_NODE_MEMBER)
    pointer.member = member->name;
  pointer.part = pointer.part * 31 + g_str_hash (member->name);
  return pointer;
}

static gboolean
has_place (const FlNode *node)
{
  while (node->kind == FL_NODE_PARENTHESES || node->kind == FL_NODE_SWIZZLE ||
         (node->kind == FL_NODE_MEMBER && !fl_node_type_is_address (node->children[0]->type)))
    node = node->children[0];
  return node->kind == FL_NODE_REFERENCE || node->kind == FL_NODE_SUBSCRIPT ||
         node->kind == FL_NODE_MEMBER || (node->kind == FL_NODE_PREFIX && node->name[0] == '*');
}

static Place find_place (FlDryState *self, const FlNode *node);

static Place
find_element (FlDryState *self, const FlNode *node)
{
  guint base = fl_node_type_is_address (node->children[1]->type) ? 1 : 0;
  FlDryValue pointer = fl_dry_evaluate (self, node->children[base]);
  FlDryValue index = fl_dry_evaluate (self, node->children[1 - base]);

  return (Place){ .pointer = fl_dry_value_advance (pointer, &index, node->type->size_bytes) };
}

static Place
find_part (FlDryState *self, const FlNode *node)
{
  const FlNode *whole = node->children[0];
  Place place = fl_node_type_is_address (whole->type)
                    ? (Place){ .pointer = fl_dry_evaluate (self, whole) }
                    : find_place (self, whole);

  if (node->kind == FL_NODE_SWIZZLE)
    place.swizzle = node;
  place.pointer = enter_member (place.pointer, node);
  return place;
}

/* An array or a struct is in memory, and its variable holds its address. */
static Place
find_variable (const FlDryState *self, const FlNode *reference)
{
  FlDryValue *variable = fl_dry_state_find_variable (self, reference->declaration);
  FlTypeClass class = reference->type->class;

  if (variable == NULL)
    return (Place){ 0 };
  if (class == FL_CLASS_ARRAY || class == FL_CLASS_RECORD ||
      self->memories[fl_dry_state_index (self, reference->declaration)] != NULL)
    return (Place){ .pointer = *variable };
  return (Place){ .variable = variable };
}

static Place
find_place (FlDryState *self, const FlNode *node)
{
  if (node->kind == FL_NODE_PARENTHESES)
    return find_place (self, node->children[0]);
  if (node->kind == FL_NODE_REFERENCE)
    return find_variable (self, node);
  if (node->kind == FL_NODE_SUBSCRIPT)
    return find_element (self, node);
  if (node->kind == FL_NODE_MEMBER || node->kind == FL_NODE_SWIZZLE)
    return find_part (self, node);
  if (node->kind == FL_NODE_PREFIX && node->name[0] == '*')
    return (Place){ .pointer = fl_dry_evaluate (self, node->children[0]) };
  return (Place){ .pointer.origins = fl_dry_evaluate (self, node).origins };
}

static FlDryValue
load (FlDryState *self, const Place *place, const FlNode *node)
{
  const FlDryMemory *memory = place->pointer.memory;
  FlDryValue value;

  if (place->variable != NULL)
    return place->swizzle != NULL ? fl_dry_take_lanes (place->variable, place->swizzle)
                                  : *place->variable;
  if (node->type->class == FL_CLASS_ARRAY)
    return place->pointer;
  fl_dry_state_access (self, node, &place->pointer, node->type->size_bytes, NULL);
  value = fl_dry_state_peek (self, &place->pointer, node->type);
  /* Only the fields of a struct argument are known lane by lane. */
  if (place->swizzle != NULL && memory != NULL && memory->layout != NULL)
    return fl_dry_take_lanes (&value, place->swizzle);
  return value;
}

static void
store (FlDryState *self, const Place *place, const FlNode *node, const FlDryValue *value)
{
  FlDryValue *variable = place->variable;

  if (variable == NULL) {
    fl_dry_state_access (self, node, &place->pointer, node->type->size_bytes, value);
  } else if (place->swizzle == NULL) {
    *variable = *value;
  } else {
    variable->origins |= value->origins;
    for (guint i = 0; i < MIN (place->swizzle->type->lanes, FL_DRY_LANES); i++)
      if (fl_swizzle_find_lane (place->swizzle, i) < FL_DRY_LANES)
        variable->lanes[fl_swizzle_find_lane (place->swizzle, i)] = value->lanes[i];
  }
}

static FlDryValue
increment (FlDryState *self, const FlNode *node)
{
  const FlNode *target = node->children[0];
  FlDryValue step = fl_dry_value_new (fl_range_exactly (node->name[0] == '+' ? 1 : -1), 0);
  Place place = find_place (self, target);
  FlDryValue before = load (self, &place, target);
  FlDryValue after;

  if (fl_node_type_is_address (node->type))
    after = fl_dry_value_advance (before, &step, node->type->target->size_bytes);
  else
    after = fl_dry_value_convert (fl_dry_value_advance (before, &step, 1), node->type, node->type);
  store (self, &place, target, &after);
  return node->kind == FL_NODE_POSTFIX ? before : after;
}

static FlDryValue
assign (FlDryState *self, const FlNode *node)
{
  const FlNode *target = node->children[0];
  FlDryValue value = fl_dry_evaluate (self, node->children[1]);
  Place place = find_place (self, target);

  if (node->name[0] != '=') {
    FlDryValue before = load (self, &place, target);

    value = fl_dry_apply (self, node, &before, &value);
  }
  store (self, &place, target, &value);
  return value;
}

/* Whoever is given the address of a variable may change it. */
static FlDryValue
take_address (FlDryState *self, const FlNode *operand)
{
  Place place = find_place (self, operand);

  if (place.variable == NULL)
    return place.pointer;
  *place.variable = fl_dry_value_unknown (operand->type, G_MAXUINT64);
  return fl_dry_value_new (FL_RANGE_ANY, 0);
}

static FlDryValue
apply_prefix (FlDryState *self, const FlNode *node)
{
  char symbol = node->name[0];
  double minuend; /* -x is 0 - x, ~x is -1 - x, and !x is 1 - x once x is 0 or 1. */
  FlDryValue value;

  if (symbol == '&')
    return take_address (self, node->children[0]);
  if (symbol == '!') {
    value = fl_dry_test (self, node->children[0]);
    minuend = 1;
  } else {
    value = fl_dry_evaluate (self, node->children[0]);
    minuend = symbol == '~' ? -1 : 0;
  }
  for (guint i = 0; i < FL_DRY_LANES && symbol != '+'; i++)
    value.lanes[i] = fl_range_apply ("-", fl_range_exactly (minuend), value.lanes[i], FALSE);
  return fl_dry_value_convert (value, node->type, node->type);
}

/* Evaluates @node as the side of @condition that has that @outcome. */
static FlDryValue
evaluate_if (FlDryState *self, const FlNode *node, const FlNode *condition, const FlDryValue *test,
             gboolean outcome)
{
  FlOrigins conditions = self->conditions;
  g_autofree FlDryValue *before = NULL;
  FlDryValue value;

  self->conditions |= test->origins;
  self->run->conditions |= test->origins;
  if (!fl_range_is_exact (test->lanes[0])) {
    before = g_memdup2 (self->variables, self->n_variables * sizeof *before);
    fl_dry_assume (self, condition, outcome);
  }
  value = fl_dry_evaluate (self, node);
  for (guint i = 0; before != NULL && i < self->n_variables; i++)
    self->variables[i] = fl_dry_value_join (&self->variables[i], &before[i]);
  self->run->steps += before != NULL ? self->n_variables / 4 : 0;
  self->conditions = conditions;
  return value;
}

static FlDryValue
apply_logic (FlDryState *self, const FlNode *node)
{
  gboolean is_and = node->name[0] == '&';
  FlDryValue left = fl_dry_test (self, node->children[0]);
  FlDryValue right;

  if (fl_range_is_exact (left.lanes[0]) && left.lanes[0].low != is_and)
    return left;
  right = evaluate_if (self, node->children[1], node->children[0], &left, is_and);
  right.lanes[0] = node->type->lanes > 1 ? FL_RANGE_EITHER : fl_range_test (right.lanes[0]);
  right.lanes[0] = is_and ? fl_range_min (left.lanes[0], right.lanes[0])
                          : fl_range_max (left.lanes[0], right.lanes[0]);
  return fl_dry_value_new (node->type->lanes > 1 ? FL_RANGE_ANY : right.lanes[0],
                           left.origins | right.origins);
}

static gboolean
is_logic (const FlNode *node)
{
  return node->kind == FL_NODE_BINARY && (node->name[0] == '&' || node->name[0] == '|') &&
         node->name[1] == node->name[0];
}

static FlDryValue
apply_binary (FlDryState *self, const FlNode *node)
{
  FlDryValue left, right;

  if (is_logic (node))
    return apply_logic (self, node);
  left = fl_dry_evaluate (self, node->children[0]);
  right = fl_dry_evaluate (self, node->children[1]);
  return node->name[0] == ',' ? right : fl_dry_apply (self, node, &left, &right);
}

static FlDryValue
choose (FlDryState *self, const FlNode *node)
{
  const FlNode *condition = node->children[0];
  FlDryValue test = fl_dry_test (self, condition);
  gboolean may_hold = test.lanes[0].high > 0;
  FlDryValue value =
      evaluate_if (self, node->children[may_hold ? 1 : 2], condition, &test, may_hold);

  if (!fl_range_is_exact (test.lanes[0])) {
    FlDryValue other = evaluate_if (self, node->children[2], condition, &test, FALSE);

    value = fl_dry_value_join (&value, &other);
  }
  value.origins |= test.origins;
  return value;
}

static FlDryValue
call (FlDryState *self, const FlNode *node)
{
  GPtrArray *callees = fl_kernel_code_find_callees (self->request->code, node);
  FlDryValue few[MOST_ARGUMENTS_ON_STACK];
  g_autofree FlDryValue *many = NULL;
  FlDryValue *arguments = few;

  if (node->n_children > MOST_ARGUMENTS_ON_STACK) {
    many = g_new (FlDryValue, node->n_children);
    arguments = many;
  }
  for (guint i = 0; i < node->n_children; i++)
    arguments[i] = fl_dry_evaluate (self, node->children[i]);
  if (callees == NULL)
    return fl_dry_call_built_in (self, node, arguments);
  for (guint i = 0; i < callees->len; i++) {
    const FlNode *function = g_ptr_array_index (callees, i);

    if (function->n_children == node->n_children + 1)
      return self->call (self, function, arguments);
  }
  self->run->is_cut_short = TRUE;
  return fl_dry_value_unknown (node->type, G_MAXUINT64);
}

/* The list of a vector gives its lanes. That of an array or a struct gives one range for all. */
static FlDryValue
gather (FlDryState *self, const FlNode *node)
{
  FlDryValue all = fl_dry_value_unknown (node->type, 0);
  guint lane = 0;

  for (guint i = 0; i < node->n_children; i++) {
    FlDryValue part = fl_dry_evaluate (self, node->children[i]);

    all.origins |= part.origins;
    if (node->type->lanes <= 1)
      all = i == 0 ? part : fl_dry_value_join (&all, &part);
    for (guint j = 0;
         node->type->lanes > 1 && j < node->children[i]->type->lanes && lane < FL_DRY_LANES; j++)
      all.lanes[lane++] = part.lanes[j];
  }
  return all;
}

static FlDryValue
evaluate_node (FlDryState *self, const FlNode *node)
{
  Place place;
  FlDryValue value;

  if (node->kind == FL_NODE_CONSTANT)
    return fl_dry_read_constant (self, node);
  if (node->kind == FL_NODE_CALL)
    return call (self, node);
  if (node->kind != FL_NODE_REFERENCE && node->n_children == 0)
    return fl_dry_value_unknown (node->type, 0);
  if (has_place (node) && node->kind != FL_NODE_PARENTHESES) {
    place = find_place (self, node);
    return load (self, &place, node);
  }
  if (fl_node_is_increment (node))
    return increment (self, node);

  switch (node->kind) {
  case FL_NODE_ASSIGNMENT:
    return assign (self, node);
  case FL_NODE_PARENTHESES:
    return fl_dry_evaluate (self, node->children[0]);
  case FL_NODE_CONVERSION:
  case FL_NODE_CAST:
    value = fl_dry_evaluate (self, node->children[0]);
    return fl_dry_value_convert (value, node->children[0]->type, node->type);
  case FL_NODE_SWIZZLE:
    value = fl_dry_evaluate (self, node->children[0]);
    return fl_dry_take_lanes (&value, node);
  case FL_NODE_PREFIX:
    return apply_prefix (self, node);
  case FL_NODE_BINARY:
    return apply_binary (self, node);
  case FL_NODE_CONDITIONAL:
    return choose (self, node);
  case FL_NODE_BLOCK:
    /* Statements within an expression are an extension of GNU's. */
    self->run->is_cut_short = TRUE;
    return fl_dry_value_unknown (node->type, G_MAXUINT64);
  default:
    return gather (self, node);
  }
}

FlDryValue
fl_dry_evaluate (FlDryState *self, const FlNode *expression)
{
  FlDryNode *seen = fl_dry_run_node (self->run, expression);
  FlDryValue value = evaluate_node (self, expression);

  self->run->steps++;
  seen->is_reached = TRUE;
  seen->values |= value.origins;
  seen->conditions |= self->conditions;
  return value;
}

FlDryValue
fl_dry_test (FlDryState *self, const FlNode *condition)
{
  FlDryValue value = fl_dry_evaluate (self, condition);

  if (fl_node_type_is_address (condition->type))
    return fl_dry_value_convert (value, condition->type, &(FlNodeType){ .class = FL_CLASS_BOOL });
  return fl_dry_value_new (
      condition->type->lanes > 1 ? FL_RANGE_EITHER : fl_range_test (value.lanes[0]), value.origins);
}

static gboolean
has_effects (const FlNode *expression)
{
  FL_NODE_FOREACH (node, expression)
    if (fl_node_assigns (node) ||
        (node->kind == FL_NODE_CALL && !g_str_has_prefix (node->name, "get_")))
      return TRUE;
  return FALSE;
}

static void
narrow (FlDryState *self, const char *comparison, const FlNode *operand, const FlNode *bound,
        gboolean outcome)
{
  const FlNode *reference = fl_node_strip (operand);
  FlDryValue *variable;
  FlRange range;

  if (reference->kind != FL_NODE_REFERENCE || reference->type->lanes != 1 || has_effects (bound))
    return;
  variable = find_variable (self, reference).variable;
  if (variable == NULL)
    return;
  range = fl_range_narrow (comparison, variable->lanes[0], fl_dry_evaluate (self, bound).lanes[0],
                           outcome, fl_node_type_is_whole (operand->type));
  *variable = fl_dry_value_new (range, variable->origins);
}

void
fl_dry_assume (FlDryState *self, const FlNode *condition, gboolean outcome)
{
  const FlNode *node = fl_node_strip (condition);

  if (fl_node_is (node, FL_NODE_PREFIX, "!")) {
    fl_dry_assume (self, node->children[0], !outcome);
  } else if (is_logic (node) && (node->name[0] == '&') == outcome) {
    fl_dry_assume (self, node->children[0], outcome);
    fl_dry_assume (self, node->children[1], outcome);
  } else if (node->kind == FL_NODE_BINARY && fl_operator_is_comparison (node->name)) {
    char mirrored[] = { node->name[0], node->name[1], '\0' };

    if (mirrored[0] == '<' || mirrored[0] == '>')
      mirrored[0] = mirrored[0] == '<' ? '>' : '<';
    narrow (self, node->name, node->children[0], node->children[1], outcome);
    narrow (self, mirrored, node->children[1], node->children[0], outcome);
  }
}
