#include "fl-launch.h"

FlLaunch *
fl_launch_new (void)
{
  FlLaunch *self = g_new0 (FlLaunch, 1);

  self->arguments = g_array_new (FALSE, FALSE, sizeof (FlArgument));
  self->values = g_byte_array_new ();
  return self;
}

void
fl_launch_free (FlLaunch *self)
{
  g_array_unref (self->arguments);
  g_byte_array_unref (self->values);
  g_free (self);
}

void
fl_launch_reset (FlLaunch *self, const char *kernel, guint64 items, guint group_size)
{
  self->kernel = g_intern_string (kernel);
  self->dimensions = 0;
  self->program = FL_PROGRAM_CASE;
  self->planted = FALSE;
  memset (self->global_offset, 0, sizeof self->global_offset);
  memset (self->local_size, 0, sizeof self->local_size);
  g_array_set_size (self->arguments, 0);
  g_byte_array_set_size (self->values, 0);
  fl_launch_add_dimension (self, items, group_size);
}

void
fl_launch_add_dimension (FlLaunch *self, guint64 items, guint group_size)
{
  guint64 multiple = MAX (group_size, 1);

  g_return_if_fail (self->dimensions < 3);

  self->global_size[self->dimensions] = (items + multiple - 1) / multiple * multiple;
  self->local_size[self->dimensions] = group_size;
  self->dimensions++;
}

static void
add_argument (FlLaunch *self, FlArgument argument)
{
  g_array_append_val (self->arguments, argument);
}

void
fl_launch_add_input (FlLaunch *self, guint buffer)
{
  add_argument (self, (FlArgument){ .kind = FL_ARGUMENT_INPUT, .buffer = buffer });
}

void
fl_launch_add_output (FlLaunch *self, guint buffer)
{
  add_argument (self, (FlArgument){ .kind = FL_ARGUMENT_OUTPUT, .buffer = buffer });
}

void
fl_launch_add_image (FlLaunch *self, guint buffer)
{
  add_argument (self,
                (FlArgument){ .kind = FL_ARGUMENT_OUTPUT, .buffer = buffer, .as_image = TRUE });
}

void
fl_launch_add_sampler (FlLaunch *self, FlSampler sampler)
{
  add_argument (self, (FlArgument){ .kind = FL_ARGUMENT_SAMPLER, .sampler = sampler });
}

void
fl_launch_add_local (FlLaunch *self, guint size_bytes)
{
  add_argument (self, (FlArgument){ .kind = FL_ARGUMENT_LOCAL, .size_bytes = size_bytes });
}

void
fl_launch_add_value (FlLaunch *self, const void *value, guint size_bytes)
{
  add_argument (self, (FlArgument){ .kind = FL_ARGUMENT_VALUE,
                                    .value_offset = self->values->len,
                                    .size_bytes = size_bytes });
  g_byte_array_append (self->values, value, size_bytes);
}

void
fl_launch_add_typed (FlLaunch *self, FlType type, const void *value)
{
  fl_launch_add_value (self, value, fl_type_size (type));
  fl_launch_argument (self, self->arguments->len - 1)->type = type;
}

void
fl_launch_add_uint (FlLaunch *self, guint32 value)
{
  fl_launch_add_typed (self, (FlType){ FL_ELEMENT_UINT, 1 }, &value);
}

void
fl_launch_add_float (FlLaunch *self, float value)
{
  fl_launch_add_typed (self, (FlType){ FL_ELEMENT_FLOAT, 1 }, &value);
}

void
fl_launch_move_last_argument (FlLaunch *self, guint index)
{
  g_array_remove_index_fast (self->arguments, index);
}

FlLaunch *
fl_launch_copy (const FlLaunch *self)
{
  FlLaunch *copy = g_memdup2 (self, sizeof *self);

  copy->arguments = g_array_copy (self->arguments);
  copy->values = g_byte_array_append (g_byte_array_new (), self->values->data, self->values->len);
  return copy;
}

static guint64
multiply (const guint64 *sizes, guint count)
{
  guint64 product = 1;

  for (guint i = 0; i < count; i++)
    if (!g_uint64_checked_mul (&product, product, MAX (sizes[i], 1)))
      return G_MAXUINT64;
  return product;
}

guint64
fl_launch_count_items (const FlLaunch *self)
{
  return multiply (self->global_size, self->dimensions);
}

guint64
fl_launch_count_group (const FlLaunch *self)
{
  return multiply (self->local_size, self->dimensions);
}

guint
fl_launch_count_local_sizes (const FlLaunch *self)
{
  guint count = 0;

  while (count < 3 && self->local_size[count] > 0)
    count++;
  return count;
}

gboolean
fl_launches_use_buffer (GPtrArray *launches, guint count, guint buffer)
{
  for (guint i = 0; i < count; i++) {
    const FlLaunch *launch = g_ptr_array_index (launches, i);

    for (guint j = 0; j < launch->arguments->len; j++)
      if (fl_argument_is_buffer (fl_launch_argument (launch, j)) &&
          fl_launch_argument (launch, j)->buffer == buffer)
        return TRUE;
  }
  return FALSE;
}

gboolean
fl_launch_differs_only_in_numbers (const FlLaunch *one, const FlLaunch *other)
{
  if (one->program != other->program || one->kernel != other->kernel ||
      one->arguments->len != other->arguments->len ||
      (one->local_size[0] > 0) != (other->local_size[0] > 0))
    return FALSE;
  for (guint i = 0; i < one->arguments->len; i++) {
    const FlArgument *a = fl_launch_argument (one, i);
    const FlArgument *b = fl_launch_argument (other, i);

    if (a->kind != b->kind || a->buffer != b->buffer || a->size_bytes != b->size_bytes ||
        a->part_offset != b->part_offset || a->part_bytes != b->part_bytes ||
        memcmp (&a->sampler, &b->sampler, sizeof a->sampler) != 0)
      return FALSE;
  }
  return TRUE;
}

void
fl_launch_take_values (FlLaunch *self, const FlLaunch *other)
{
  g_byte_array_set_size (self->values, 0);
  g_byte_array_append (self->values, other->values->data, other->values->len);
}
