#include "fl-step.h"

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
  return fl_launches_use_buffer (self->launches, self->n_launches, buffer);
}
