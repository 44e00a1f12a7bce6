#include "fl-dry-run.h"

#include "fl-dry-statement.h"

#define FIRST_INPUT_BIT 4

/* So many work-items, from all over the launch, tell the share that is busy. */
#define SCATTERED_ITEMS 16
#define MOST_NEIGHBOURS 256

typedef struct {
  FlDryState state;
  FlDryValue *arguments;
  guint64 size[3];
  guint64 n_items;
  GHashTable *followed; /* The number of a work-item, plus one → whether it was busy. */
  GHashTable *barriers; /* That of a group, plus one → the barriers that one of its items met. */
} Sample;

static FlOrigins
add_input (FlDryRun *run, guint argument, const FlField *field)
{
  FlDryInput input = { .argument = argument,
                       .field = field,
                       .origin = (FlOrigins) 1 << MIN (FIRST_INPUT_BIT + run->inputs->len, 63) };

  g_array_append_val (run->inputs, input);
  return input.origin;
}

static FlDryValue
read_value (FlDryState *state, guint index, const FlNodeType *type)
{
  const FlLaunch *launch = state->request->launch;
  const FlArgument *argument = fl_launch_argument (launch, index);
  FlDryValue value = fl_dry_value_unknown (type, add_input (state->run, index, NULL));

  if (type->class != FL_CLASS_NUMBER || argument->size_bytes != type->size_bytes)
    return value;
  for (guint i = 0; i < FL_DRY_LANES; i++) {
    guint64 bits = fl_element_load (type->element, launch->values->data + argument->value_offset,
                                    MIN (i, type->lanes - 1));
    double number = fl_element_to_double (type->element, bits);

    if (isfinite (number))
      value.lanes[i] = fl_range_exactly (number);
  }
  return value;
}

static FlDryValue
bind_argument (FlDryState *state, guint index, const FlNode *parameter)
{
  const FlDryRequest *request = state->request;
  const FlArgument *argument = fl_launch_argument (request->launch, index);
  FlDryMemory *memory =
      fl_dry_state_add_memory (state, parameter->name, (int) index, FL_SPACE_PRIVATE);
  FlDryValue pointer = { .memory = memory };

  if (fl_argument_is_buffer (argument)) {
    memory->seen.space = FL_SPACE_GLOBAL;
    memory->buffer = fl_case_buffer (request->work, argument->buffer);
    memory->origin = add_input (state->run, index, NULL);
    state->run->contents |= memory->origin;
    if (request->contents != NULL)
      memory->contents = request->contents[index];
  } else if (argument->kind == FL_ARGUMENT_LOCAL) {
    memory->seen.space = FL_SPACE_LOCAL;
  } else if (argument->kind != FL_ARGUMENT_VALUE) {
    return fl_dry_value_unknown (parameter->type, 0);
  } else if (argument->type.fields == NULL) {
    return read_value (state, index, parameter->type);
  } else {
    memory->layout = argument->type.fields;
    memory->bytes = request->launch->values->data + argument->value_offset;
    memory->first_input = state->run->inputs->len;
    for (guint i = 0; i < memory->layout->n_fields; i++)
      memory->origin |= add_input (state->run, index, &memory->layout->fields[i]);
  }
  return pointer;
}

/* Only the variables outside functions that the kernel names are worth their room. */
static void
add_variables (FlDryState *state)
{
  const FlKernelCode *code = state->request->code;
  g_autoptr (GPtrArray) outside = g_ptr_array_new ();

  state->n_variables = 1;
  for (guint i = 0; i < code->nodes->len; i++) {
    const FlNode *node = g_ptr_array_index (code->nodes, i);

    if (node->kind == FL_NODE_VARIABLE || node->kind == FL_NODE_PARAMETER)
      state->slots[fl_dry_state_index (state, node)] = state->n_variables++;
  }
  for (guint i = 0; i < code->tree->roots->len; i++) {
    const FlNode *root = g_ptr_array_index (code->tree->roots, i);

    if (root->kind != FL_NODE_VARIABLE || fl_kernel_code_find_references (code, root) == NULL)
      continue;
    state->slots[fl_dry_state_index (state, root)] = state->n_variables++;
    g_ptr_array_add (outside, (gpointer) root);
  }
  state->variables = g_new0 (FlDryValue, state->n_variables);
  for (guint i = 0; i < outside->len; i++)
    fl_dry_declare (state, g_ptr_array_index (outside, i));
}

static void
compare_barriers (Sample *self)
{
  FlDryState *state = &self->state;
  gpointer group = GSIZE_TO_POINTER (state->group + 1);
  gpointer met;

  if (state->is_unsure || state->run->is_cut_short)
    return;
  if (g_hash_table_lookup_extended (self->barriers, group, NULL, &met))
    state->run->has_divergence |= GPOINTER_TO_UINT (met) != state->barriers;
  else
    g_hash_table_insert (self->barriers, group, GUINT_TO_POINTER (state->barriers));
}

/* Returns whether the work-item is busy. Ids beyond the launch stand for its last. */
static gboolean
follow (Sample *self, const guint64 id[3])
{
  FlDryState *state = &self->state;
  guint64 number = 0;
  gpointer was_busy;

  state->group = 0;
  for (guint axis = 3; axis-- > 0;) {
    state->id[axis] = MIN (id[axis], self->size[axis] - 1);
    number = number * self->size[axis] + state->id[axis];
    state->group = state->group * self->size[axis] + state->id[axis] / state->local_size[axis];
  }
  if (g_hash_table_lookup_extended (self->followed, GSIZE_TO_POINTER (number + 1), NULL, &was_busy))
    return was_busy != NULL;
  if (state->run->is_too_long)
    return TRUE;

  state->run->n_items++;
  state->last_step = state->run->steps + state->request->item_steps;
  state->barriers = 0;
  state->is_busy = FALSE;
  state->is_unsure = FALSE;
  fl_dry_call_function (state, state->request->code->kernel, self->arguments);
  compare_barriers (self);
  g_hash_table_insert (self->followed, GSIZE_TO_POINTER (number + 1),
                       GINT_TO_POINTER (state->is_busy));
  return state->is_busy;
}

/* @number counts through a block of those @sides at the start of the launch. */
static gboolean
follow_in_block (Sample *self, guint64 number, const guint64 sides[3])
{
  guint64 id[3] = { number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1] };

  return follow (self, id);
}

/* The furthest accesses are nearly always made at the corners of the launch or of a group, or just
 * inside the border that a stencil leaves out. */
static void
follow_corners (Sample *self)
{
  const guint64 *group = self->state.local_size;
  const guint64 *size = self->size;

  for (guint corner = 0; corner < 8; corner++) {
    guint64 of_launch[3], of_group[3];

    for (guint axis = 0; axis < 3; axis++) {
      of_launch[axis] = corner & (1 << axis) ? size[axis] - 1 : 0;
      of_group[axis] = corner & (1 << axis) ? group[axis] - 1 : 0;
    }
    follow (self, of_launch);
    follow (self, of_group);
  }
  follow (self, (guint64[]){ 1, 0, 0 });
  follow (self, (guint64[]){ 1, 1, 1 });
  follow (self, (guint64[]){ size[0] - 2, size[1] - 2, size[2] - 2 });
  follow (self, (guint64[]){ size[0] - group[0], size[1] - group[1], size[2] - group[2] });
}

/* Steps of the golden ratio spread evenly, however few of them are taken. */
static gboolean
follow_scattered (Sample *self, guint64 turn)
{
  double share = fmod ((double) (turn + 1) * 0.6180339887498949, 1);

  return follow_in_block (self, (guint64) (share * (double) self->n_items), self->size);
}

static gboolean
has_steps (const Sample *self)
{
  const FlDryRun *run = self->state.run;

  return !run->is_too_long && run->steps < self->state.request->steps &&
         run->n_items < self->n_items;
}

/* Work-items that conflict are mostly in one group, or in one row and the next. */
static void
follow_neighbours (Sample *self)
{
  const guint64 *group = self->state.local_size;

  for (guint64 i = 0; i < MOST_NEIGHBOURS && has_steps (self); i++) {
    if (i < group[0] * group[1] * group[2])
      follow_in_block (self, i, group);
    follow (self, (guint64[]){ i, 0, 0 });
    follow (self, (guint64[]){ i % 4, i / 4 % 4, 0 });
  }
}

static void
follow_sample (Sample *self)
{
  guint n_busy = 0;

  follow_corners (self);
  for (guint i = 0; i < SCATTERED_ITEMS; i++)
    n_busy += follow_scattered (self, i);
  self->state.run->busy_share = (double) n_busy / SCATTERED_ITEMS;
  follow_neighbours (self);
  for (guint64 i = SCATTERED_ITEMS; i < 3 * self->n_items && has_steps (self); i++)
    follow_scattered (self, i);
}

static void
measure_launch (Sample *self, const FlLaunch *launch)
{
  self->n_items = fl_launch_count_items (launch);
  for (guint axis = 0; axis < 3; axis++) {
    gboolean is_used = axis < launch->dimensions;

    self->size[axis] = is_used ? launch->global_size[axis] : 1;
    self->state.local_size[axis] =
        is_used ? CLAMP (launch->local_size[axis], 1, self->size[axis]) : 1;
  }
}

static FlDryRun *
dry_run_new (const FlKernelCode *code)
{
  FlDryRun *self = g_new0 (FlDryRun, 1);

  self->code = code;
  self->inputs = g_array_new (FALSE, FALSE, sizeof (FlDryInput));
  self->objects = g_ptr_array_new_with_free_func (g_free);
  self->nodes = g_new0 (FlDryNode, code->tree->n_nodes);
  return self;
}

FlDryRun *
fl_dry_run_new (const FlDryRequest *request)
{
  const FlKernelCode *code = request->code;
  guint n_arguments = request->launch->arguments->len;
  guint64 n_items = fl_launch_count_items (request->launch);
  g_autofree guint *slots = g_new0 (guint, code->tree->n_nodes);
  g_autofree FlDryMemory **memories = g_new0 (FlDryMemory *, code->tree->n_nodes);
  g_autofree FlDryValue *arguments = g_new (FlDryValue, n_arguments + 1);
  g_autoptr (GArray) accesses = g_array_new (FALSE, FALSE, sizeof (FlDryAccess));
  g_autoptr (GHashTable) followed = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) barriers = g_hash_table_new (NULL, NULL);
  Sample self = { .state = { .request = request,
                             .accesses = accesses,
                             .slots = slots,
                             .memories = memories,
                             .call = fl_dry_call_function },
                  .arguments = arguments,
                  .followed = followed,
                  .barriers = barriers };

  if (n_arguments != fl_kernel_code_count_parameters (code) || n_items == 0 ||
      n_items > FL_MAX_WORK_ITEMS)
    return NULL;
  self.state.run = dry_run_new (code);
  self.state.run->is_cut_short = code->has_assembly;
  measure_launch (&self, request->launch);
  for (guint i = 0; i < n_arguments; i++)
    arguments[i] = bind_argument (&self.state, i, code->kernel->children[i]);
  add_variables (&self.state);
  follow_sample (&self);
  fl_dry_state_find_conflicts (&self.state);
  g_free (self.state.variables);
  return self.state.run;
}

void
fl_dry_run_free (FlDryRun *self)
{
  g_array_unref (self->inputs);
  g_ptr_array_unref (self->objects);
  g_free (self->nodes);
  g_free (self);
}

FlOrigins
fl_dry_run_find_origin (const FlDryRun *run, guint argument, const FlField *field)
{
  for (guint i = 0; i < run->inputs->len; i++)
    if (fl_dry_run_input (run, i)->argument == argument &&
        fl_dry_run_input (run, i)->field == field)
      return fl_dry_run_input (run, i)->origin;
  return 0;
}
