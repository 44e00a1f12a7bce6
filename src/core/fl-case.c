#include "fl-case.h"

gsize
fl_buffer_cells (const FlBuffer *self)
{
  return (gsize) self->width * self->height;
}

gsize
fl_buffer_cell_size (const FlBuffer *self)
{
  return (gsize) self->channels * fl_element_size (self->element);
}

gsize
fl_buffer_size (const FlBuffer *self)
{
  return fl_buffer_cells (self) * fl_buffer_cell_size (self);
}

void *
fl_buffer_define (FlBuffer *self)
{
  void *data = g_malloc0 (fl_buffer_size (self));

  g_clear_pointer (&self->contents, g_bytes_unref);
  self->contents = g_bytes_new_take (data, fl_buffer_size (self));
  return data;
}

static void
buffer_free (gpointer data)
{
  FlBuffer *buffer = data;

  g_free (buffer->name);
  g_clear_pointer (&buffer->contents, g_bytes_unref);
  g_free (buffer);
}

FlCase *
fl_case_new (const char *source)
{
  FlCase *self = g_new0 (FlCase, 1);

  self->source = g_strdup (source);
  self->options = g_string_new (NULL);
  self->buffers = g_ptr_array_new_with_free_func (buffer_free);
  return self;
}

void
fl_case_free (FlCase *self)
{
  g_free (self->source);
  g_string_free (self->options, TRUE);
  g_ptr_array_unref (self->buffers);
  g_free (self);
}

void
fl_case_add_option (FlCase *self, const char *format, ...)
{
  va_list arguments;

  if (self->options->len > 0)
    g_string_append_c (self->options, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (self->options, format, arguments);
  va_end (arguments);
}

FlBuffer *
fl_case_add_buffer (FlCase *self, const char *name, FlElement element, guint channels, guint width,
                    guint height)
{
  FlBuffer *buffer = g_new (FlBuffer, 1);

  g_assert (self->buffers->len < FL_MAX_BUFFERS);

  *buffer = (FlBuffer){
    .name = g_strdup (name),
    .element = element,
    .channels = channels,
    .width = width,
    .height = height,
  };
  buffer->role = buffer->name;
  g_ptr_array_add (self->buffers, buffer);
  return buffer;
}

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
  memset (self->global_offset, 0, sizeof self->global_offset);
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
fl_launch_add_uint (FlLaunch *self, guint32 value)
{
  fl_launch_add_value (self, &value, sizeof value);
}

void
fl_launch_add_float (FlLaunch *self, float value)
{
  fl_launch_add_value (self, &value, sizeof value);
}

guint
fl_owners_find (const FlOwners *self, const FlBuffer *buffer, gsize cell, guint64 id[2])
{
  switch (self->kind) {
  case FL_OWNER_CELL:
    id[0] = cell;
    return 1;
  case FL_OWNER_ROW:
    id[0] = cell / buffer->width;
    return 1;
  case FL_OWNER_COLUMN:
    id[0] = cell % buffer->width;
    return 1;
  case FL_OWNER_MODULO:
    id[0] = cell % self->items;
    return 1;
  case FL_OWNER_GRID:
    id[0] = cell % buffer->width;
    id[1] = cell / buffer->width;
    return 2;
  default:
    return 0;
  }
}

FlStep *
fl_step_new (void)
{
  FlStep *self = g_new0 (FlStep, 1);

  self->launches = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_launch_free);
  self->outputs = g_array_new (FALSE, FALSE, sizeof (FlOutput));
  return self;
}

void
fl_step_free (FlStep *self)
{
  g_ptr_array_unref (self->launches);
  g_array_unref (self->outputs);
  g_free (self);
}

void
fl_step_reset (FlStep *self, guint64 frame, guint index)
{
  self->frame = frame;
  self->index = index;
  self->label = NULL;
  self->ends_frame = TRUE;
  self->n_launches = 0;
  g_array_set_size (self->outputs, 0);
  memset (self->notes, 0, sizeof self->notes);
}

FlLaunch *
fl_step_add_launch (FlStep *self, const char *kernel, guint64 items, guint group_size)
{
  FlLaunch *launch;

  if (self->n_launches == self->launches->len)
    g_ptr_array_add (self->launches, fl_launch_new ());
  launch = fl_step_launch (self, self->n_launches++);
  fl_launch_reset (launch, kernel, items, group_size);
  return launch;
}

void
fl_step_add_output (FlStep *self, FlOutput output)
{
  g_array_append_val (self->outputs, output);
}

const FlOutput *
fl_step_find_output (const FlStep *self, guint buffer)
{
  for (guint i = 0; i < self->outputs->len; i++)
    if (g_array_index (self->outputs, FlOutput, i).buffer == buffer)
      return &g_array_index (self->outputs, FlOutput, i);
  return NULL;
}

gboolean
fl_step_uses_buffer (const FlStep *self, guint buffer)
{
  for (guint i = 0; i < self->n_launches; i++) {
    GArray *arguments = fl_step_launch (self, i)->arguments;

    for (guint j = 0; j < arguments->len; j++) {
      const FlArgument *argument = &g_array_index (arguments, FlArgument, j);

      if ((argument->kind == FL_ARGUMENT_INPUT || argument->kind == FL_ARGUMENT_OUTPUT) &&
          argument->buffer == buffer)
        return TRUE;
    }
  }
  return FALSE;
}
