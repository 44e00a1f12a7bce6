#include "fl-repro.h"

#include "fl-c-literal.h"
#include "fl-mesa.h"
#include "fl-repro-tables.h"
#include "fl-resource.h"
#include "fl-text.h"

#include <math.h>

typedef struct {
  const FlCase *work;
  GString *launches;
  GHashTable *sections; /* The names of the template's optional sections that the code uses. */
} Writer;

static void
use_section (Writer *self, const char *name)
{
  g_hash_table_add (self->sections, (gpointer) name);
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
append_sampler (GString *code, const FlSampler *sampler)
{
  g_autofree char *addressing = g_ascii_strup (fl_addressing_choices[sampler->addressing].id, -1);
  g_autofree char *filter = g_ascii_strup (fl_filter_choices[sampler->filter].id, -1);

  g_string_append_printf (code, "  pass_sampler (%s, CL_ADDRESS_%s, CL_FILTER_%s);\n",
                          sampler->normalized ? "CL_TRUE" : "CL_FALSE", addressing, filter);
}

/* A planted launch takes as a buffer an image that has none. */
static gboolean
needs_copy (const Writer *self, const FlArgument *argument)
{
  const FlBuffer *buffer;

  if (!fl_argument_is_buffer (argument) || argument->as_image)
    return FALSE;
  buffer = fl_case_buffer (self->work, argument->buffer);
  return fl_buffer_is_image (buffer) && !fl_image_has_buffer (&buffer->image);
}

static void
append_argument (Writer *self, const FlLaunch *launch, const FlArgument *argument)
{
  GString *code = self->launches;

  if (argument->kind == FL_ARGUMENT_VALUE) {
    append_value (code, argument, launch->values->data + argument->value_offset);
  } else if (argument->kind == FL_ARGUMENT_LOCAL) {
    g_string_append_printf (code, "  pass (%u, NULL); /* local memory */\n", argument->size_bytes);
  } else if (argument->kind == FL_ARGUMENT_NULL) {
    g_string_append (code, "  pass (sizeof (cl_mem), NULL);\n");
  } else if (argument->kind == FL_ARGUMENT_SAMPLER) {
    use_section (self, "SAMPLERS");
    append_sampler (code, &argument->sampler);
  } else if (argument->as_image) {
    use_section (self, "IMAGE_ARGUMENTS");
    g_string_append_printf (code, "  pass_image (&buffers[%u]);\n", argument->buffer);
  } else if (needs_copy (self, argument)) {
    use_section (self, "COPIES");
    g_string_append_printf (code, "  pass_copy (&buffers[%u]);\n", argument->buffer);
  } else {
    use_section (self, "BUFFERS");
    g_string_append_printf (
        code, "  pass_buffer (&buffers[%u], %" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ");\n",
        argument->buffer, argument->part_offset, argument->part_bytes);
  }
}

static void
append_launch (Writer *self, const FlLaunch *launch)
{
  GString *code = self->launches;

  g_string_append_printf (code, "  begin (%u, ", launch->program);
  fl_c_append_literal (code, "", launch->kernel,
                       launch->planted ? "); /* A fault that was planted on purpose. */\n"
                                       : ");\n");
  for (guint i = 0; i < launch->arguments->len; i++)
    append_argument (self, launch, fl_launch_argument (launch, i));
  g_string_append_printf (code, "  launch (%u", launch->dimensions);
  append_sizes (code, launch->global_offset, launch->dimensions);
  append_sizes (code, launch->global_size, launch->dimensions);
  append_sizes (code, launch->local_size, launch->dimensions);
  g_string_append (code, ");\n");
  for (guint i = 0; i < launch->arguments->len; i++)
    if (needs_copy (self, fl_launch_argument (launch, i)))
      g_string_append_printf (code, "  copy_back (&buffers[%u]);\n",
                              fl_launch_argument (launch, i)->buffer);
}

static void
note_case_sections (Writer *self)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (fl_buffer_is_image (fl_case_buffer (self->work, i)))
      use_section (self, "IMAGES");
  for (guint i = 0; i < self->work->programs->len; i++) {
    if (fl_program_is_linked (fl_case_program (self->work, i)))
      use_section (self, "LINKING");
    if (fl_case_program (self->work, i)->spirv != NULL)
      use_section (self, "SPIRV");
  }
}

static gboolean
keep_used_section (const GMatchInfo *match, GString *result, gpointer sections)
{
  g_autofree char *name = g_match_info_fetch (match, 1);
  g_autofree char *body = g_match_info_fetch (match, 2);

  if (g_hash_table_contains (sections, name))
    g_string_append (result, body);
  return FALSE;
}

/* The parts before the case, between it and the launches, and after those. Sections that the case
 * does not use are left out, so that a maintainer has less to read. */
static GStrv
split_template (GHashTable *sections)
{
  g_autofree char *template = fl_resource_dup_text ("repro-template.c");
  g_autoptr (GRegex) section =
      g_regex_new ("/\\* IF (\\w+) \\*/\n(.*?)/\\* END \\*/\n", G_REGEX_DOTALL, 0, NULL);
  g_autofree char *text =
      g_regex_replace_eval (section, template, -1, 0, 0, keep_used_section, sections, NULL);

  return g_regex_split_simple ("/\\* THE \\w+ \\*/\n", text, 0, 0);
}

char *
fl_repro_format (const FlTest *test, const FlReproOptions *options, GHashTable *files)
{
  g_autoptr (GString) launches = g_string_new (NULL);
  g_autoptr (GHashTable) sections = g_hash_table_new (g_str_hash, g_str_equal);
  Writer self = { .work = test->work, .launches = launches, .sections = sections };
  guint timeout_seconds = (guint) ceil (MIN (options->timeout_seconds, G_MAXINT / 2));
  g_auto (GStrv) parts = NULL;
  GString *code;

  note_case_sections (&self);
  /* Whether there is double precision decides the type of literals too. */
  if (g_str_equal (options->device->platform, FL_RUSTICL_PLATFORM) && options->device->has_double)
    use_section (&self, "RUSTICL_FP64");
  for (guint i = 0; i < test->work->launches->len; i++)
    append_launch (&self, fl_case_launch (test->work, i));
  parts = split_template (sections);

  code = g_string_new (parts[0]);
  fl_c_append_literal (code, "static const char reported_device[] = ", options->device->name,
                       ";\n");
  fl_c_append_literal (code, "static const char reported_platform[] = ", options->device->platform,
                       ";\n");
  fl_c_append_literal (
      code, "static const char rusticl_drivers[] = ", FL_RUSTICL_GPU_DRIVERS ",llvmpipe", ";\n");
  g_string_append_printf (code, "static const int attempts = %u, timeout_seconds = %u;\n\n",
                          options->attempts, timeout_seconds);
  fl_repro_append_programs (code, test->work, files);
  g_string_append_c (code, '\n');
  fl_repro_append_buffers (code, test, options->guarded, files);
  g_string_append_printf (code, "%s%s%s", parts[1], launches->str, parts[2]);
  return g_string_free (code, FALSE);
}
