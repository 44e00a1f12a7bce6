#include "fl-program.h"

static void
source_free (gpointer data)
{
  FlSource *source = data;

  g_free (source->name);
  g_free (source->text);
  g_free (source->options);
  g_free (source);
}

static FlProgram *
program_new (const char *name, const char *options)
{
  FlProgram *self = g_new0 (FlProgram, 1);

  self->name = g_strdup (name);
  self->sources = g_ptr_array_new_with_free_func (source_free);
  self->options = g_string_new (options);
  return self;
}

FlProgram *
fl_program_new (const char *name, const char *source_text)
{
  FlProgram *self = program_new (name, NULL);

  fl_program_add_source (self, "kernel.cl", source_text);
  return self;
}

FlProgram *
fl_program_copy (const FlProgram *self)
{
  FlProgram *copy = program_new (self->name, self->options->str);

  for (guint i = 0; i < self->sources->len; i++) {
    const FlSource *source = fl_program_source (self, i);
    FlSource *added = fl_program_add_source (copy, source->name, source->text);

    added->options = g_strdup (source->options);
  }
  if (self->spirv != NULL)
    copy->spirv = g_bytes_ref (self->spirv);
  copy->link_options = g_strdup (self->link_options);
  return copy;
}

void
fl_program_free (FlProgram *self)
{
  g_free (self->name);
  g_ptr_array_unref (self->sources);
  g_clear_pointer (&self->spirv, g_bytes_unref);
  g_string_free (self->options, TRUE);
  g_free (self->link_options);
  g_free (self);
}

FlSource *
fl_program_add_source (FlProgram *self, const char *name, const char *text)
{
  FlSource *source = g_new0 (FlSource, 1);

  source->name = g_strdup (name);
  source->text = g_strdup (text);
  g_ptr_array_add (self->sources, source);
  return source;
}

gboolean
fl_program_is_linked (const FlProgram *self)
{
  return self->sources->len > 1 || self->link_options != NULL;
}

static gboolean
source_equal (const FlSource *one, const FlSource *other)
{
  return g_str_equal (one->name, other->name) && g_str_equal (one->text, other->text) &&
         g_strcmp0 (one->options, other->options) == 0;
}

gboolean
fl_program_equal (const FlProgram *self, const FlProgram *other)
{
  if (self->sources->len != other->sources->len || (self->spirv == NULL) != (other->spirv == NULL))
    return FALSE;
  if (self->spirv != NULL && !g_bytes_equal (self->spirv, other->spirv))
    return FALSE;
  for (guint i = 0; i < self->sources->len; i++)
    if (!source_equal (fl_program_source (self, i), fl_program_source (other, i)))
      return FALSE;
  return g_string_equal (self->options, other->options) &&
         g_strcmp0 (self->link_options, other->link_options) == 0;
}
