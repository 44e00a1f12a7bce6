#include "fl-repro.h"

#include "fl-case-file.h"
#include "fl-recording.h"
#include "fl-report-resources.h"
#include "fl-text.h"

#include <math.h>

/* Octal escapes have a fixed length, and an escaped question mark begins no trigraph. */
static void
append_literal (GString *code, const char *before, const char *text, const char *after)
{
  g_string_append_printf (code, "%s\"", before);
  for (const guchar *at = (const guchar *) text; *at != '\0'; at++)
    g_string_append_printf (code,
                            *at == '"' || *at == '\\' || *at == '?' ? "\\%c"
                            : g_ascii_isprint (*at)                 ? "%c"
                                                                    : "\\%03o",
                            *at);
  g_string_append_printf (code, "\"%s", after);
}

static void
append_number (GString *code, const char *field, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (value > 0)
    g_string_append_printf (code, ", .%s = %s", field,
                            g_ascii_formatd (text, sizeof text, "%.17g", value));
}

static void
append_file (GString *code, const char *field, const FlBuffer *buffer, GBytes *values,
             GHashTable *files)
{
  g_autofree char *before = g_strdup_printf (",\n    .%s = ", field);

  if (values != NULL)
    append_literal (code, before, fl_files_add_array (files, FL_DATA_STEM, buffer, values), "");
}

static void
append_buffer (GString *code, const FlBuffer *buffer, const FlResults *results, gboolean guarded,
               GHashTable *files)
{
  append_literal (code, "  { .name = ", buffer->name, "");
  g_string_append_printf (
      code, ", .kind = '%c', .size = %u, .count = %zu, .poison = 0x%" G_GINT64_MODIFIER "x",
      fl_element_is_float (buffer->element)       ? 'f'
      : *fl_element_name (buffer->element) == 'u' ? 'u'
                                                  : 'i',
      fl_element_size (buffer->element), fl_buffer_elements (buffer),
      fl_element_poison (buffer->element));
  append_number (code, "guard", guarded ? (double) fl_guard_size (buffer) : 0);
  append_number (code, "padded", buffer->padded);
  append_file (code, "input", buffer, buffer->contents, files);
  append_file (code, "expected", buffer,
               buffer->use == FL_USE_OUTPUT  ? results->expected
               : buffer->use == FL_USE_INPUT ? buffer->contents
                                             : NULL,
               files);
  if (buffer->allowance == FL_ALLOWANCE_TOLERANCE) {
    append_number (code, "ulp", MAX ((double) buffer->tolerance.ulp, 0.5));
    append_number (code, "absolute", buffer->tolerance.absolute);
    append_number (code, "relative", buffer->tolerance.relative);
  } else if (buffer->allowance != FL_ALLOWANCE_NONE) {
    append_file (code, "low", buffer, results->permitted[0], files);
    append_file (code, "high", buffer, results->permitted[1], files);
    append_number (code, "alternatives", buffer->allowance == FL_ALLOWANCE_ALTERNATIVES);
  }
  g_string_append (code, " },\n");
}

static void
append_value (GString *code, const FlArgument *argument, const guint8 *value)
{
  FlElement element = argument->type.channels > 0 ? argument->type.element : FL_ELEMENT_UINT;
  g_autofree char *readable = argument->type.channels == 1
                                  ? fl_element_format (element, fl_element_load (element, value, 0))
                                  : NULL;
  FlElement word = argument->size_bytes % 4 == 0 ? FL_ELEMENT_UINT : FL_ELEMENT_UCHAR;

  g_string_append_printf (code, "  pass (%u, (cl_%s[]){", argument->size_bytes,
                          fl_element_name (word));
  for (guint i = 0; i < argument->size_bytes / fl_element_size (word); i++)
    g_string_append_printf (code, "%s 0x%x", i > 0 ? "," : "",
                            (guint) fl_element_load (word, value, i));
  g_string_append (code, " });");
  if (readable != NULL)
    g_string_append_printf (code, " /* %s %s */", fl_element_name (element), readable);
  g_string_append_c (code, '\n');
}

static void
append_sizes (GString *code, const guint64 sizes[3], guint dimensions)
{
  g_autofree char *numbers = fl_format_sizes (sizes, dimensions, ", ");

  g_string_append_printf (
      code, (sizes[0] | sizes[1] | sizes[2]) != 0 ? ", (size_t[]){ %s }" : ", NULL", numbers);
}

static void
append_launch (GString *code, const FlLaunch *launch)
{
  append_literal (code, "  begin (", launch->kernel,
                  launch->planted ? "); /* A fault that was planted on purpose. */\n" : ");\n");
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);

    if (argument->kind == FL_ARGUMENT_VALUE)
      append_value (code, argument, launch->values->data + argument->value_offset);
    else if (argument->kind == FL_ARGUMENT_LOCAL)
      g_string_append_printf (code, "  pass (%u, NULL); /* local memory */\n",
                              argument->size_bytes);
    else if (argument->kind == FL_ARGUMENT_NULL)
      g_string_append (code, "  pass (sizeof (cl_mem), NULL);\n");
    else
      g_string_append_printf (
          code, "  pass_buffer (&buffers[%u], %" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ");\n",
          argument->buffer, argument->part_offset, argument->part_bytes);
  }
  g_string_append_printf (code, "  launch (%u", launch->dimensions);
  append_sizes (code, launch->global_offset, launch->dimensions);
  append_sizes (code, launch->global_size, launch->dimensions);
  append_sizes (code, launch->local_size, launch->dimensions);
  g_string_append (code, ");\n");
}

char *
fl_repro_format (const FlTest *test, const FlReproOptions *options, GHashTable *files)
{
  const FlCase *work = test->work;
  g_autoptr (GBytes) template = g_resource_lookup_data (
      fl_report_get_resource (), "/org/faultline/Faultline/repro-template.c", 0, NULL);
  g_auto (GStrv) parts =
      g_regex_split_simple ("/\\* THE \\w+ \\*/\n", g_bytes_get_data (template, NULL), 0, 0);
  GString *code = g_string_new (parts[0]);

  append_literal (code, "static const char reported_device[] = ", options->device->name, ";\n");
  append_literal (code, "static const char reported_platform[] = ", options->device->platform,
                  ";\n");
  append_literal (code, "static const char options[] = ", fl_case_program (work, 0)->options->str,
                  ";\n");
  g_string_append_printf (code,
                          "static const int attempts = %u, timeout_seconds = %u;\n\nstatic struct "
                          "buffer buffers[] = {\n",
                          options->attempts,
                          (guint) ceil (MIN (options->timeout_seconds, G_MAXINT / 2)));
  for (guint i = 0; i < work->buffers->len; i++)
    append_buffer (code, fl_case_buffer (work, i), &test->results[i], options->guarded, files);
  g_string_append_printf (code, "};\n%s", parts[1]);
  for (guint i = 0; i < work->launches->len; i++)
    append_launch (code, fl_case_launch (work, i));
  return g_string_free (g_string_append (code, parts[2]), FALSE);
}
