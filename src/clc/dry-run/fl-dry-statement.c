#include "fl-dry-statement.h"

#include "fl-dry-expression.h"

/* OpenCL forbids recursion, but clang parses it. */
#define MOST_CALL_DEPTH 16

/* How a statement ends. */
typedef enum {
  FLOW_NEXT,
  FLOW_CONTINUE,
  FLOW_BREAK,
  FLOW_RETURN,
} Flow;

/* One call of a function. */
typedef struct {
  FlDryState *state;
  FlDryValue result;
  gboolean has_result;
  gboolean may_have_left; /* The innermost loop, on a condition that is not known. */
} Frame;

typedef struct {
  const FlNode *start;
  const FlNode *condition;
  const FlNode *step;
  const FlNode *body;
} Loop;

static Flow execute (Frame *self, const FlNode *node);

static gboolean
is_out_of_steps (FlDryState *state)
{
  if (state->run->steps < state->last_step)
    return FALSE;
  state->run->is_too_long = TRUE;
  state->run->is_cut_short = TRUE;
  return TRUE;
}

static FlSpace
find_space (const FlNodeType *type)
{
  FlSpace space = type->space;

  for (; type->class == FL_CLASS_ARRAY; type = type->target)
    space = MAX (space, type->target->space);
  return space != FL_SPACE_NONE ? space : FL_SPACE_PRIVATE;
}

void
fl_dry_declare (FlDryState *self, const FlNode *variable)
{
  const FlNodeType *type = variable->type;
  FlDryMemory **memory = &self->memories[fl_dry_state_index (self, variable)];
  FlDryValue *slot = fl_dry_state_find_variable (self, variable);
  FlDryValue value = variable->n_children > 0 ? fl_dry_evaluate (self, variable->children[0])
                                              : fl_dry_value_unknown (type, 0);
  gboolean is_in_memory = type->class == FL_CLASS_ARRAY || find_space (type) == FL_SPACE_LOCAL ||
                          (type->class == FL_CLASS_RECORD && value.memory == NULL);

  *slot = value;
  if (!is_in_memory)
    return;
  if (*memory == NULL) {
    *memory = fl_dry_state_add_memory (self, variable->name, -1, find_space (type));
    (*memory)->seen.size_bytes = type->size_bytes;
  }
  *slot = fl_dry_value_new (fl_range_exactly (0), 0);
  slot->memory = *memory;
  (*memory)->is_stored = variable->n_children > 0;
  (*memory)->stored = value.lanes[0];
  (*memory)->stored_origins |= value.origins;
}

static gboolean
has_jump (const FlNode *statement)
{
  FL_NODE_FOREACH (node, statement)
    if (node->kind == FL_NODE_JUMP)
      return TRUE;
  return FALSE;
}

/* @statement may be NULL. */
static Flow
execute_if (Frame *self, const FlNode *statement, const FlNode *condition, gboolean outcome)
{
  fl_dry_assume (self->state, condition, outcome);
  return statement != NULL ? execute (self, statement) : FLOW_NEXT;
}

static Flow
take_both_ways (Frame *self, const FlNode *branch, FlOrigins origins)
{
  FlDryState *state = self->state;
  gsize size_bytes = state->n_variables * sizeof (FlDryValue);
  g_autofree FlDryValue *before = g_memdup2 (state->variables, size_bytes);
  g_autofree FlDryValue *first = NULL;
  Flow first_flow, second_flow;

  state->n_guesses++;
  state->run->steps += state->n_variables / 2;
  first_flow = execute_if (self, branch->children[1], branch->children[0], TRUE);
  first = g_memdup2 (state->variables, size_bytes);
  memcpy (state->variables, before, size_bytes);
  second_flow = execute_if (self, branch->n_children > 2 ? branch->children[2] : NULL,
                            branch->children[0], FALSE);
  state->n_guesses--;

  self->may_have_left |= (first_flow == FLOW_BREAK) != (second_flow == FLOW_BREAK);
  if (first_flow < second_flow)
    memcpy (state->variables, first, size_bytes);
  for (guint i = 0; first_flow == second_flow && i < state->n_variables; i++) {
    FlDryValue *variable = &state->variables[i];
    gboolean was_exact = fl_range_is_exact (variable->lanes[0]);

    *variable = fl_dry_value_join (variable, &first[i]);
    if (was_exact && !fl_range_is_exact (variable->lanes[0]))
      variable->origins |= origins;
  }
  return MIN (first_flow, second_flow);
}

static Flow
branch (Frame *self, const FlNode *node)
{
  FlDryState *state = self->state;
  FlOrigins conditions = state->conditions;
  FlDryValue test = fl_dry_test (state, node->children[0]);
  guint way = test.lanes[0].low != 0 ? 1 : 2;
  Flow flow = FLOW_NEXT;

  state->conditions |= test.origins;
  state->run->conditions |= test.origins;
  if (!fl_range_is_exact (test.lanes[0]))
    flow = take_both_ways (self, node, test.origins);
  else if (way < node->n_children)
    flow = execute (self, node->children[way]);
  /* What follows an early return depends on its condition too. */
  if (!has_jump (node))
    state->conditions = conditions;
  return flow;
}

static gboolean
only_rises (FlDryState *state, const FlNode *update)
{
  const FlNode *amount = update->children[update->n_children - 1];

  if (update->kind != FL_NODE_ASSIGNMENT)
    return update->name[0] == '+';
  amount = fl_node_strip (amount);
  if (update->name[0] != '+')
    return FALSE;
  if (amount->kind == FL_NODE_REFERENCE || amount->kind == FL_NODE_CONSTANT)
    return fl_dry_evaluate (state, amount).lanes[0].low >= 0;
  return amount->kind == FL_NODE_CALL && g_str_has_prefix (amount->name, "get_");
}

/* Makes each variable that @statement changes hold whatever it might after any number of
 * iterations. */
static void
forget_changed (FlDryState *state, const FlNode *statement, const FlNode *except)
{
  FL_NODE_FOREACH (node, statement) {
    const FlNode *target = fl_node_assigns (node) ? fl_node_strip (node->children[0]) : NULL;
    FlDryValue *variable;
    double low;

    if (target == NULL || (except != NULL && fl_node_contains (except, node)))
      continue;
    while (target->kind == FL_NODE_SWIZZLE)
      target = fl_node_strip (target->children[0]);
    variable = fl_dry_state_find_variable (state, target->declaration);
    if (variable == NULL || target->type->class == FL_CLASS_RECORD ||
        state->memories[fl_dry_state_index (state, target->declaration)] != NULL)
      continue;
    low = only_rises (state, node) ? variable->lanes[0].low : -INFINITY;
    for (guint i = 0; i < FL_DRY_LANES; i++)
      variable->lanes[i] = (FlRange){ target->type->lanes > 1 ? -INFINITY : low, INFINITY };
    variable->origins |= state->conditions;
  }
  state->run->steps += statement->n_descendants / 4;
}

static Loop
split_loop (const FlDryState *state, const FlNode *node)
{
  const FlTokens *tokens = &state->request->code->tree->tokens;
  Loop loop = { .body = fl_loop_get_body (node) };

  for (guint i = 0; i < node->n_children; i++) {
    const FlNode *child = node->children[i];

    if (child == loop.body)
      continue;
    if (child->flags & FL_NODE_IS_CONDITION)
      loop.condition = child;
    else if (fl_tokens_is (tokens, fl_tokens_find (tokens, child->begin) - 1, "("))
      loop.start = child;
    else
      loop.step = child;
  }
  return loop;
}

static Flow
iterate (Frame *self, const Loop *loop)
{
  Flow flow = execute (self, loop->body);

  if (flow <= FLOW_CONTINUE && loop->step != NULL)
    execute (self, loop->step);
  return flow;
}

/* One iteration stands for all that remain, when their number is not known. */
static void
summarise_iterations (Frame *self, const FlNode *node, const Loop *loop)
{
  FlDryState *state = self->state;
  gsize size_bytes = state->n_variables * sizeof (FlDryValue);
  g_autofree FlDryValue *before = NULL;

  forget_changed (state, node, loop->start);
  before = g_memdup2 (state->variables, size_bytes);
  state->n_guesses++;
  if (loop->condition != NULL)
    fl_dry_assume (state, loop->condition, TRUE);
  iterate (self, loop);
  state->n_guesses--;
  for (guint i = 0; i < state->n_variables; i++)
    before[i].origins |= state->variables[i].origins;
  memcpy (state->variables, before, size_bytes);
}

static Flow
repeat (Frame *self, const FlNode *node)
{
  FlDryState *state = self->state;
  Loop loop = split_loop (state, node);
  FlOrigins conditions = state->conditions;
  gboolean may_have_left_outer = self->may_have_left;
  Flow flow = FLOW_NEXT;

  self->may_have_left = FALSE;
  if (loop.start != NULL)
    execute (self, loop.start);
  if (g_str_equal (node->name, "do"))
    flow = iterate (self, &loop);
  while (flow <= FLOW_CONTINUE) {
    FlDryValue test = loop.condition != NULL ? fl_dry_test (state, loop.condition)
                                             : fl_dry_value_new (fl_range_exactly (1), 0);

    state->conditions |= test.origins;
    state->run->loop_bounds |= test.origins;
    if (test.lanes[0].high == 0)
      break;
    if (!fl_range_is_exact (test.lanes[0]) || self->may_have_left) {
      summarise_iterations (self, node, &loop);
      break;
    }
    flow = iterate (self, &loop);
  }
  self->may_have_left = may_have_left_outer;
  state->conditions = conditions;
  return flow == FLOW_RETURN ? FLOW_RETURN : FLOW_NEXT;
}

/* Whether @statement has the label of that @value. NULL stands for the default. */
static gboolean
has_label (const FlNode *statement, const double *value)
{
  for (; statement->kind == FL_NODE_LABEL && statement->n_children > 0;
       statement = statement->children[statement->n_children - 1]) {
    gboolean is_default = statement->n_children == 1;

    if (value == NULL && is_default)
      return TRUE;
    if (value != NULL && !is_default && (double) statement->children[0]->value == *value)
      return TRUE;
  }
  return FALSE;
}

static guint
find_label (const FlNode *body, const double *value)
{
  guint index = 0;

  while (index < body->n_children && !has_label (body->children[index], value))
    index++;
  return index;
}

static Flow
execute_from (Frame *self, const FlNode *block, guint first)
{
  Flow flow = FLOW_NEXT;

  for (guint i = first; i < block->n_children && flow == FLOW_NEXT; i++)
    flow = execute (self, block->children[i]);
  return flow;
}

static Flow
select_case (Frame *self, const FlNode *node)
{
  FlDryState *state = self->state;
  const FlNode *body = node->children[1];
  FlDryValue value = fl_dry_evaluate (state, node->children[0]);
  guint first = find_label (body, &value.lanes[0].low);
  Flow flow;

  state->conditions |= value.origins;
  state->run->conditions |= value.origins;
  if (!fl_range_is_exact (value.lanes[0])) {
    state->n_guesses++;
    for (guint i = 0; i < body->n_children; i++)
      execute (self, body->children[i]);
    state->n_guesses--;
    forget_changed (state, body, NULL);
    return FLOW_NEXT;
  }
  flow = execute_from (self, body, first < body->n_children ? first : find_label (body, NULL));
  return flow == FLOW_BREAK ? FLOW_NEXT : flow;
}

static Flow
jump (Frame *self, const FlNode *node)
{
  FlDryValue value;

  if (g_str_equal (node->name, "break"))
    return FLOW_BREAK;
  if (g_str_equal (node->name, "continue"))
    return FLOW_CONTINUE;
  self->state->run->is_cut_short |= g_str_equal (node->name, "goto");
  if (node->n_children == 0)
    return FLOW_RETURN;
  value = fl_dry_evaluate (self->state, node->children[0]);
  self->result = self->has_result ? fl_dry_value_join (&self->result, &value) : value;
  self->has_result = TRUE;
  return FLOW_RETURN;
}

static Flow
execute (Frame *self, const FlNode *node)
{
  self->state->run->steps++;
  if (is_out_of_steps (self->state))
    return FLOW_RETURN;
  if (node->kind == FL_NODE_BRANCH && node->n_children >= 2)
    return node->name[0] == 'i' ? branch (self, node) : select_case (self, node);
  if (node->kind == FL_NODE_LOOP && node->n_children > 0)
    return repeat (self, node);
  if (node->kind == FL_NODE_JUMP)
    return jump (self, node);
  if (node->kind == FL_NODE_LABEL)
    return execute_from (self, node, MAX (node->n_children, 1) - 1);
  /* An attribute, such as #pragma unroll, wraps its statement in a node that has no type. */
  if (node->kind == FL_NODE_BLOCK || node->kind == FL_NODE_DECLARATION ||
      (node->kind != FL_NODE_CALL && node->type->class == FL_CLASS_OTHER))
    return execute_from (self, node, 0);
  if (node->kind == FL_NODE_VARIABLE)
    fl_dry_declare (self->state, node);
  else
    fl_dry_evaluate (self->state, node);
  return FLOW_NEXT;
}

FlDryValue
fl_dry_call_function (FlDryState *self, const FlNode *function, const FlDryValue *arguments)
{
  Frame frame = { .state = self, .result = fl_dry_value_unknown (function->type, 0) };
  FlOrigins conditions = self->conditions;

  if (self->call_depth == MOST_CALL_DEPTH) {
    self->run->is_cut_short = TRUE;
    return frame.result;
  }
  for (guint i = 0; i + 1 < function->n_children; i++) {
    FlDryValue *parameter = fl_dry_state_find_variable (self, function->children[i]);

    if (parameter != NULL)
      *parameter = arguments[i];
  }
  self->call_depth++;
  execute (&frame, fl_node_get_body (function));
  self->call_depth--;
  frame.result.origins |= self->conditions & ~conditions;
  self->conditions = conditions;
  return frame.result;
}
