#include "fl-plain-values.h"
#include "fl-sim.h"
#include "fl-text.h"

static void
write_values (GString *text, FlElement element, const void *values, gsize size_bytes,
              const char *flags)
{
  element = fl_plain_element (element, values, size_bytes);
  g_string_append_printf (text, "<size=%zu %s%s", size_bytes, fl_element_name (element), flags);
  if (size_bytes > fl_element_size (element) &&
      fl_plain_is_constant (element, values, size_bytes)) {
    g_autofree char *value = fl_element_format (element, fl_element_load (element, values, 0));

    g_string_append_printf (text, " fill=%s>\n", value);
    return;
  }
  g_string_append_c (text, '>');
  fl_plain_append (text, element, values, size_bytes, "\n");
  g_string_append_c (text, '\n');
}

static void
write_argument (GString *text, const FlCase *work, const FlLaunch *launch,
                const FlArgument *argument)
{
  const FlBuffer *buffer =
      fl_argument_is_buffer (argument) ? fl_case_buffer (work, argument->buffer) : NULL;
  const char *flags = buffer != NULL && buffer->use == FL_USE_OUTPUT ? " dump" : "";

  if (argument->kind == FL_ARGUMENT_VALUE)
    write_values (text, fl_plain_argument_element (argument),
                  launch->values->data + argument->value_offset, argument->size_bytes, "");
  else if (argument->kind == FL_ARGUMENT_LOCAL)
    g_string_append_printf (text, "<size=%u uchar>\n", argument->size_bytes);
  else if (buffer == NULL)
    g_string_append (text, "<null uchar>\n");
  else if (buffer->contents == NULL)
    g_string_append_printf (
        text, "<size=%zu %s noinit%s>\n", fl_buffer_size (buffer),
        fl_element_name (buffer->element == FL_ELEMENT_HALF ? FL_ELEMENT_USHORT : buffer->element),
        flags);
  else
    write_values (text, buffer->element, g_bytes_get_data (buffer->contents, NULL),
                  fl_buffer_size (buffer), flags);
}

static gboolean
can_hold (const FlLaunch *launch)
{
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);

    if (argument->as_image || argument->kind == FL_ARGUMENT_SAMPLER)
      return FALSE;
  }
  return (launch->global_offset[0] | launch->global_offset[1] | launch->global_offset[2]) == 0;
}

static void
write_sizes (GString *text, const guint64 sizes[3], guint dimensions)
{
  for (guint i = 0; i < 3; i++)
    g_string_append_printf (text, "%" G_GUINT64_FORMAT "%c", i < dimensions ? MAX (sizes[i], 1) : 1,
                            i == 2 ? '\n' : ' ');
}

char *
fl_sim_format (const FlCase *work, const char *source_file)
{
  const FlLaunch *launch = fl_case_get_plain_launch (work);
  g_autofree char *options = fl_text_to_line (fl_case_program (work, 0)->options->str);
  GString *text;

  if (launch == NULL || !can_hold (launch))
    return NULL;

  text = g_string_new (NULL);
  if (*options != '\0')
    g_string_printf (text, "# Give oclgrind-kernel these --build-options: %s\n", options);
  g_string_append_printf (text, "%s\n%s\n", source_file, launch->kernel);
  write_sizes (text, launch->global_size, launch->dimensions);
  write_sizes (text, launch->local_size, launch->dimensions);
  for (guint i = 0; i < launch->arguments->len; i++)
    write_argument (text, work, launch, fl_launch_argument (launch, i));
  return g_string_free (text, FALSE);
}
