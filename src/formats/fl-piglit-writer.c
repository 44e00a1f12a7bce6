#include "fl-piglit.h"
#include "fl-plain-values.h"
#include "fl-text.h"

static void
write_buffer (GString *text, const char *key, guint index, FlElement element, const void *values,
              gsize size_bytes)
{
  gboolean repeats = fl_plain_is_constant (element, values, size_bytes);

  g_string_append_printf (text, "%s: %u buffer %s[%zu]%s", key, index, fl_element_name (element),
                          size_bytes / fl_element_size (element), repeats ? " repeat" : "");
  fl_plain_append (text, element, values, repeats ? fl_element_size (element) : size_bytes,
                   " \\\n  ");
}

/* piglit has one tolerance for a buffer, and it works only in ULP. */
static guint64
measure_allowance (const FlBuffer *buffer, const FlResults *results)
{
  guint64 most = buffer->allowance == FL_ALLOWANCE_TOLERANCE ? buffer->tolerance.ulp : 0;

  for (gsize i = 0; buffer->allowance != FL_ALLOWANCE_NONE && i < fl_buffer_elements (buffer);
       i++) {
    guint64 expected =
        fl_element_load (buffer->element, g_bytes_get_data (results->expected, NULL), i);
    double value = fl_element_to_double (buffer->element, expected);

    for (guint side = 0; side < 2; side++) {
      guint64 limit =
          buffer->allowance != FL_ALLOWANCE_TOLERANCE
              ? fl_element_load (buffer->element, g_bytes_get_data (results->permitted[side], NULL),
                                 i)
              : fl_element_from_double (buffer->element,
                                        value + (side ? 1 : -1) *
                                                    MAX (buffer->tolerance.absolute,
                                                         buffer->tolerance.relative * ABS (value)));

      if (limit != expected)
        most = MAX (most,
                    MIN (fl_element_distance (buffer->element, expected, limit), (1u << 24) - 1));
    }
  }
  return most;
}

/* Cells that stay unwritten expect the poison, so the buffer begins with that. */
static GBytes *
dup_contents (const FlBuffer *buffer)
{
  void *poison;

  if (buffer->contents != NULL)
    return g_bytes_ref (buffer->contents);
  poison = g_malloc (fl_buffer_size (buffer));
  for (gsize i = 0; i < fl_buffer_elements (buffer); i++)
    fl_element_store (buffer->element, poison, i, fl_element_poison (buffer->element));
  return g_bytes_new_take (poison, fl_buffer_size (buffer));
}

static gboolean
write_buffers (GString *text, guint index, const FlBuffer *buffer, const FlResults *results)
{
  g_autoptr (GBytes) contents = dup_contents (buffer);
  const void *before = g_bytes_get_data (contents, NULL);
  gsize size_bytes = fl_buffer_size (buffer);
  gboolean is_output = buffer->use == FL_USE_OUTPUT;
  guint64 allowance =
      is_output && results->expected != NULL ? measure_allowance (buffer, results) : 0;
  FlElement element = fl_plain_element (buffer->element, before, size_bytes);

  if (is_output && (results->expected == NULL || buffer->padded))
    return FALSE;
  /* Both lines must name one type, and any finite garbage serves as poison. */
  if (is_output && (element == buffer->element || buffer->contents == NULL))
    element =
        fl_plain_element (buffer->element, g_bytes_get_data (results->expected, NULL), size_bytes);
  if (is_output && buffer->contents == NULL && fl_element_is_float (element))
    g_string_append_printf (text, "arg_in: %u buffer %s[%zu] repeat nan", index,
                            fl_element_name (element), fl_buffer_elements (buffer));
  else
    write_buffer (text, "arg_in", index, element, before, size_bytes);
  g_string_append_c (text, '\n');
  if (!is_output)
    return TRUE;

  write_buffer (text, "arg_out", index, element, g_bytes_get_data (results->expected, NULL),
                size_bytes);
  if (allowance > 0)
    g_string_append_printf (text, " tolerance %" G_GUINT64_FORMAT "%s", allowance,
                            fl_element_is_float (element) ? " ulp" : "");
  g_string_append_c (text, '\n');
  return TRUE;
}

static gboolean
write_value (GString *text, guint index, const FlArgument *argument, const void *value)
{
  FlElement element = argument->type.channels > 0     ? argument->type.element
                      : argument->size_bytes % 4 == 0 ? FL_ELEMENT_UINT
                                                      : FL_ELEMENT_UCHAR;
  guint lanes;

  element = fl_plain_element (element, value, argument->size_bytes);
  lanes = argument->size_bytes / fl_element_size (element);
  if (lanes > 16 || (lanes & (lanes - 1)) != 0)
    return FALSE;
  g_string_append_printf (text, lanes > 1 ? "arg_in: %u %s%u" : "arg_in: %u %s", index,
                          fl_element_name (element), lanes);
  fl_plain_append (text, element, value, argument->size_bytes, " ");
  g_string_append_c (text, '\n');
  return TRUE;
}

static gboolean
write_argument (GString *text, const FlTest *test, const FlLaunch *launch, guint index)
{
  const FlArgument *argument = fl_launch_argument (launch, index);

  if (argument->kind == FL_ARGUMENT_VALUE)
    return write_value (text, index, argument, launch->values->data + argument->value_offset);
  if (fl_argument_is_buffer (argument))
    return write_buffers (text, index, fl_case_buffer (test->work, argument->buffer),
                          &test->results[argument->buffer]);
  g_string_append_printf (text, "arg_in: %u buffer uchar[%zu] NULL\n", index,
                          argument->kind == FL_ARGUMENT_LOCAL ? argument->size_bytes
                                                              : sizeof (gpointer));
  return TRUE;
}

static void
write_sizes (GString *text, const char *key, const guint64 sizes[3])
{
  g_autofree char *numbers = fl_format_sizes (sizes, 3, " ");

  g_string_append_printf (text, "%s: %s\n", key,
                          (sizes[0] | sizes[1] | sizes[2]) != 0 ? numbers : "NULL");
}

char *
fl_piglit_format (const FlTest *test)
{
  const FlCase *work = test->work;
  const FlLaunch *launch = fl_case_get_plain_launch (work);
  g_autoptr (GString) text = g_string_new ("/*!\n[config]\n");
  g_autoptr (GString) source = g_string_new (fl_case_main_source (work)->text);
  g_autofree char *options = fl_text_to_line (fl_case_program (work, 0)->options->str);

  if (launch == NULL || strchr (options, '#') != NULL || strstr (options, "*/") != NULL ||
      g_str_has_suffix (options, "\\"))
    return NULL;
  g_string_append_printf (text, "name: %s\nclc_version_min: 10\n", launch->kernel);
  if (*options != '\0')
    g_string_append_printf (text, "build_options: %s\n", options);
  g_string_append_printf (text, "\n[test]\nname: %s\nkernel_name: %s\ndimensions: %u\n",
                          launch->kernel, launch->kernel, launch->dimensions);
  write_sizes (text, "global_size", launch->global_size);
  write_sizes (text, "local_size", launch->local_size);
  write_sizes (text, "global_offset", launch->global_offset);
  for (guint i = 0; i < launch->arguments->len; i++)
    if (!write_argument (text, test, launch, i))
      return NULL;

  /* piglit's configuration reaches to the last such mark in the file. The compiler joins the
   * two lines again, so that even a string stays what it was. */
  g_string_replace (source, "!*/", "!\\\n*/", 0);
  return g_strconcat (text->str, "!*/\n\n", source->str, NULL);
}
