#include "fl-dry-built-ins.h"

/* Gives each pixel an offset of its own, so that conflicts show. */
#define PIXELS_IN_ROW 32768

typedef struct {
  FlDryState *state;
  const FlNode *node;
  const FlDryValue *arguments;
  FlOrigins origins; /* Of all the arguments. */
} Call;

static FlDryValue
unknown_result (const Call *self)
{
  return fl_dry_value_unknown (self->node->type, self->origins);
}

static FlDryValue
exact_result (guint64 number, FlOrigins origins)
{
  return fl_dry_value_new (fl_range_exactly ((double) number), origins);
}

static FlDryValue
query_launch (const Call *self)
{
  const FlLaunch *launch = self->state->request->launch;
  const char *what = self->node->name + strlen ("get_");
  FlRange asked = self->arguments[0].lanes[0];
  guint axis = (guint) CLAMP (asked.low, 0, 2);
  guint64 id = self->state->id[axis];
  guint64 local = self->state->local_size[axis];
  guint64 global = axis < launch->dimensions ? launch->global_size[axis] : 1;
  FlOrigins both_sizes = FL_ORIGIN_GLOBAL_SIZE | FL_ORIGIN_LOCAL_SIZE;

  if (!fl_range_is_exact (asked))
    return fl_dry_value_unknown (self->node->type, both_sizes | FL_ORIGIN_ITEM);
  if (g_str_equal (what, "global_id"))
    return exact_result (id + launch->global_offset[axis], FL_ORIGIN_ITEM | FL_ORIGIN_GLOBAL_SIZE);
  if (g_str_equal (what, "local_id"))
    return exact_result (id % local, FL_ORIGIN_ITEM | FL_ORIGIN_LOCAL_SIZE);
  if (g_str_equal (what, "group_id"))
    return exact_result (id / local, FL_ORIGIN_GROUP | both_sizes);
  if (g_str_equal (what, "global_size"))
    return exact_result (global, FL_ORIGIN_GLOBAL_SIZE);
  if (g_str_equal (what, "global_offset"))
    return exact_result (launch->global_offset[axis], 0);
  if (g_str_equal (what, "num_groups"))
    return exact_result (global / local, both_sizes);
  if (g_str_has_suffix (what, "local_size"))
    return exact_result (local, FL_ORIGIN_LOCAL_SIZE);
  return unknown_result (self);
}

static FlDryValue
query_image_size (const Call *self)
{
  const FlDryMemory *memory = self->arguments[0].memory;
  const char *what = self->node->name + strlen ("get_image_");
  FlDryValue size = unknown_result (self);
  guint64 region[3];

  if (memory == NULL || memory->buffer == NULL)
    return size;
  fl_buffer_get_image_region (memory->buffer, region);
  if (g_str_equal (what, "width"))
    return exact_result (region[0], FL_ORIGIN_GLOBAL_SIZE);
  if (g_str_equal (what, "height"))
    return exact_result (region[1], FL_ORIGIN_GLOBAL_SIZE);
  for (guint i = 0; i < 3 && g_str_equal (what, "dim"); i++)
    size.lanes[i] = fl_range_exactly ((double) region[i]);
  return size;
}

/* @stored is NULL for a read. */
static void
access_pixel (const Call *self, const FlDryValue *coordinates, const FlDryValue *stored)
{
  FlDryValue pixel = self->arguments[0];
  FlDryValue row = fl_dry_value_new (coordinates->lanes[1], 0);
  FlDryObject *seen;

  if (pixel.memory == NULL || pixel.memory->buffer == NULL)
    return;
  seen = &pixel.memory->seen;
  pixel = fl_dry_value_advance (pixel, coordinates, 1);
  if (pixel.memory->buffer->image.type != FL_IMAGE_2D) {
    pixel.lanes[0] = FL_RANGE_ANY;
  } else {
    pixel = fl_dry_value_advance (pixel, &row, PIXELS_IN_ROW);
    for (guint axis = 0; axis < 2; axis++)
      if (fl_range_is_finite (coordinates->lanes[axis]))
        seen->pixels_end[axis] = MAX (seen->pixels_end[axis], coordinates->lanes[axis].high + 1);
  }
  fl_dry_state_access (self->state, self->node, &pixel, 1, stored);
}

static FlDryValue
write_image (const Call *self)
{
  access_pixel (self, &self->arguments[1], &self->arguments[2]);
  return unknown_result (self);
}

/* A sampler usually brings any coordinates inside the image. */
static FlDryValue
read_image (const Call *self)
{
  const FlDryMemory *memory = self->arguments[0].memory;

  if (self->node->n_children == 2)
    access_pixel (self, &self->arguments[1], NULL);
  return fl_dry_value_unknown (self->node->type,
                               self->origins | (memory != NULL ? memory->origin : 0));
}

static guint
get_element_size (const Call *self, guint argument)
{
  return self->node->children[argument]->type->target->size_bytes;
}

/* Of vloadN, vstoreN and their forms for halves, whose last arguments are an offset and a pointer.
 */
static FlDryValue
access_vector (const Call *self)
{
  const char *name = self->node->name;
  guint last = self->node->n_children - 1;
  guint64 lanes = MAX (g_ascii_strtoull (name + strcspn (name, "123456789"), NULL, 10), 1);
  guint64 stride = lanes == 3 && strstr (name, "a_half") != NULL ? 4 : lanes;
  double size_bytes = get_element_size (self, last);
  FlDryValue pointer = fl_dry_value_advance (self->arguments[last], &self->arguments[last - 1],
                                             (double) stride * size_bytes);

  fl_dry_state_access (self->state, self->node, &pointer, (double) lanes * size_bytes,
                       last == 2 ? &self->arguments[0] : NULL);
  return fl_dry_state_peek (self->state, &pointer, self->node->type);
}

static FlDryValue
update_atomically (const Call *self)
{
  FlDryValue result = fl_dry_value_unknown (self->node->type, self->origins | FL_ORIGIN_ITEM);

  fl_dry_state_access_without_conflict (self->state, self->node, &self->arguments[0],
                                        get_element_size (self, 0), NULL);
  fl_dry_state_access_without_conflict (self->state, self->node, &self->arguments[0],
                                        get_element_size (self, 0), &result);
  return result;
}

/* The stride, if there is one, is of the side in global memory. */
static FlDryValue
copy_for_group (const Call *self)
{
  FlDryValue count = self->arguments[2];
  FlDryValue stored = unknown_result (self);

  count.lanes[0] = fl_range_apply ("-", count.lanes[0], fl_range_exactly (1), TRUE);
  for (guint side = 0; side < 2; side++) {
    const FlDryValue *pointer = &self->arguments[side];
    gboolean is_global = pointer->memory != NULL && pointer->memory->buffer != NULL;
    double stride = is_global && self->node->n_children == 5 ? self->arguments[3].lanes[0].high : 1;
    FlDryValue last =
        fl_dry_value_advance (*pointer, &count, stride * get_element_size (self, side));

    fl_dry_state_access_without_conflict (
        self->state, self->node, &last, get_element_size (self, side), side == 0 ? &stored : NULL);
  }
  return stored;
}

static FlDryValue
pass_barrier (const Call *self)
{
  self->state->barriers++;
  self->state->is_unsure |= self->state->n_guesses > 0;
  self->state->run->barrier_conditions |= self->state->conditions;
  return unknown_result (self);
}

static FlDryValue
print (const Call *self)
{
  self->state->is_busy = TRUE;
  self->state->run->has_effect = TRUE;
  return unknown_result (self);
}

static FlDryValue
convert (const Call *self)
{
  return fl_dry_value_convert (self->arguments[0], self->node->children[0]->type, self->node->type);
}

static FlRange
take_absolute (FlRange range)
{
  FlRange negated = { -range.high, -range.low };

  return fl_range_max (fl_range_max (range, negated), fl_range_exactly (0));
}

static FlRange
calculate_with_one (const char *name, FlRange a)
{
  if (g_str_equal (name, "abs") || g_str_equal (name, "fabs"))
    return take_absolute (a);
  if (g_str_equal (name, "floor"))
    return (FlRange){ floor (a.low), floor (a.high) };
  if (g_str_equal (name, "ceil"))
    return (FlRange){ ceil (a.low), ceil (a.high) };
  if (g_str_equal (name, "round") || g_str_equal (name, "rint"))
    return (FlRange){ round (a.low), round (a.high) };
  if (g_str_has_suffix (name, "sqrt") && !g_str_has_suffix (name, "rsqrt") && a.low >= 0)
    return (FlRange){ sqrt (a.low), sqrt (a.high) };
  if (g_str_equal (name, "sin") || g_str_equal (name, "cos"))
    return (FlRange){ -1, 1 };
  return FL_RANGE_ANY;
}

static FlRange
calculate_with_several (const char *name, FlRange a, FlRange b, FlRange c)
{
  if (g_str_equal (name, "min") || g_str_equal (name, "fmin"))
    return fl_range_min (a, b);
  if (g_str_equal (name, "max") || g_str_equal (name, "fmax"))
    return fl_range_max (a, b);
  if (g_str_equal (name, "clamp"))
    return fl_range_min (fl_range_max (a, b), c);
  if (g_str_equal (name, "mul24"))
    return fl_range_apply ("*", a, b, FALSE);
  if (g_str_equal (name, "mad24") || g_str_equal (name, "mad") || g_str_equal (name, "fma"))
    return fl_range_apply ("+", fl_range_apply ("*", a, b, FALSE), c, FALSE);
  if (g_str_equal (name, "select") && fl_range_is_exact (c))
    return c.low != 0 ? b : a;
  return g_str_equal (name, "select") ? fl_range_join (a, b) : FL_RANGE_ANY;
}

/* Of any() and all(), whose lanes are true if they are negative. */
static FlDryValue
test_lanes (const Call *self)
{
  guint n_lanes = self->node->children[0]->type->lanes;
  gboolean wants_all = g_str_equal (self->node->name, "all");
  FlRange outcome = n_lanes > FL_DRY_LANES ? FL_RANGE_EITHER : fl_range_exactly (wants_all);

  for (guint i = 0; i < MIN (n_lanes, FL_DRY_LANES); i++) {
    FlRange lane = fl_range_apply ("<", self->arguments[0].lanes[i], fl_range_exactly (0), TRUE);

    outcome = wants_all ? fl_range_min (outcome, lane) : fl_range_max (outcome, lane);
  }
  return fl_dry_value_new (outcome, self->origins);
}

static FlDryValue
calculate (const Call *self)
{
  const FlNode *node = self->node;
  FlDryValue result = fl_dry_value_new (FL_RANGE_ANY, self->origins);

  if (node->type->class != FL_CLASS_NUMBER || node->n_children == 0)
    return unknown_result (self);
  for (guint lane = 0; lane < MIN (node->type->lanes, FL_DRY_LANES); lane++) {
    FlRange first = self->arguments[0].lanes[lane];

    if (node->n_children == 1)
      result.lanes[lane] = calculate_with_one (node->name, first);
    else
      result.lanes[lane] =
          calculate_with_several (node->name, first, self->arguments[1].lanes[lane],
                                  self->arguments[node->n_children - 1].lanes[lane]);
  }
  return fl_dry_value_convert (result, node->type, node->type);
}

static const struct {
  const char *prefix;
  guint least_arguments;
  FlDryValue (*func) (const Call *self);
} built_ins[] = {
  { "get_image_", 1, query_image_size },
  { "get_", 1, query_launch },
  { "read_image", 2, read_image },
  { "write_image", 3, write_image },
  { "vload", 2, access_vector },
  { "vstore", 3, access_vector },
  { "atom", 1, update_atomically },
  { "async_work_group_", 4, copy_for_group },
  { "barrier", 1, pass_barrier },
  { "work_group_barrier", 1, pass_barrier },
  { "printf", 1, print },
  { "convert_", 1, convert },
  { "any", 1, test_lanes },
  { "all", 1, test_lanes },
};

FlDryValue
fl_dry_call_built_in (FlDryState *self, const FlNode *call, const FlDryValue *arguments)
{
  Call details = { .state = self, .node = call, .arguments = arguments };

  for (guint i = 0; i < call->n_children; i++)
    details.origins |= arguments[i].origins;
  for (guint i = 0; i < G_N_ELEMENTS (built_ins); i++)
    if (call->name[0] == built_ins[i].prefix[0] &&
        g_str_has_prefix (call->name, built_ins[i].prefix) &&
        call->n_children >= built_ins[i].least_arguments)
      return built_ins[i].func (&details);

  /* Such as get_global_linear_id() and get_sub_group_local_id(). */
  if (g_str_has_prefix (call->name, "get_"))
    details.origins |= FL_ORIGIN_ITEM | FL_ORIGIN_GLOBAL_SIZE | FL_ORIGIN_LOCAL_SIZE;
  return calculate (&details);
}
