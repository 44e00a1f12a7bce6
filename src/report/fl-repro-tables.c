#include "fl-repro-tables.h"

#include "fl-c-literal.h"
#include "fl-case-file.h"
#include "fl-component.h"
#include "fl-recording.h"

static void
append_source (GString *code, const FlProgram *program, const FlSource *source, guint number,
               GHashTable *files)
{
  const char *ending = program->spirv != NULL ? "spv" : "cl";
  char *name = number > 1 ? g_strdup_printf ("kernel-%u.%s", number, ending)
                          : g_strconcat ("kernel.", ending, NULL);
  g_autofree char *options = g_strjoin (" ", program->options->str, source->options, NULL);

  fl_c_append_literal (code, "    { ", name, ", ");
  fl_c_append_literal (code, "", options, " },\n");
  if (program->spirv != NULL)
    g_hash_table_insert (files, name, g_bytes_ref (program->spirv));
  else
    g_hash_table_insert (files, name, g_bytes_new (source->text, strlen (source->text)));
}

void
fl_repro_append_programs (GString *code, const FlCase *work, GHashTable *files)
{
  guint number = 1;

  g_string_append (code, "static struct program programs[] = {\n");
  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    g_string_append (code, "  { .sources = (const struct source[]){\n");
    for (guint j = 0; j < program->sources->len; j++)
      append_source (code, program, fl_program_source (program, j), number++, files);
    g_string_append (code, "    { 0 } }");
    if (fl_program_is_linked (program))
      fl_c_append_literal (code, ", .link_options = ",
                           program->link_options != NULL ? program->link_options : "", "");
    if (program->spirv != NULL)
      g_string_append (code, ", .is_spirv = 1");
    g_string_append (code, " },\n");
  }
  g_string_append (code, "};\n");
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
    fl_c_append_literal (code, before, fl_files_add_array (files, FL_DATA_STEM, buffer, values),
                         "");
}

static char
get_kind (FlElement element)
{
  if (fl_element_is_float (element))
    return 'f';
  return *fl_element_name (element) == 'u' ? 'u' : 'i';
}

/* @name is NULL for the whole cell. */
static void
append_field (GString *code, const char *name, FlComponent first, guint lanes)
{
  g_string_append_printf (code, "      { .kind = '%c', .size = %u, .lanes = %u",
                          get_kind (first.element), fl_element_size (first.element), lanes);
  append_number (code, "offset", first.offset_bytes);
  append_number (code, "shift", first.shift);
  append_number (code, "bits", first.bits);
  if (name != NULL)
    fl_c_append_literal (code, ", .name = ", name, "");
  g_string_append (code, " },\n");
}

static void
append_channels (GString *code, const FlBuffer *buffer)
{
  for (guint i = 0; i < fl_buffer_count_components (buffer); i++) {
    g_autofree char *name = fl_buffer_name_component (buffer, i);

    if (g_strcmp0 (name, "x") != 0)
      append_field (code, name, fl_buffer_get_component (buffer, i), 1);
  }
}

static void
append_struct_fields (GString *code, const FlStruct *layout)
{
  for (guint i = 0; i < layout->n_fields; i++) {
    const FlField *field = &layout->fields[i];
    FlComponent first = { .element = field->type.element, .offset_bytes = field->offset_bytes };

    append_field (code, field->name, first, field->type.channels - field->type.padded);
  }
}

static void
append_fields (GString *code, const FlBuffer *buffer)
{
  g_string_append (code, ",\n    .fields = (const struct field[]){\n");
  if (fl_buffer_is_image (buffer))
    append_channels (code, buffer);
  else if (buffer->fields != NULL)
    append_struct_fields (code, buffer->fields);
  else
    append_field (code, NULL, fl_buffer_get_component (buffer, 0),
                  buffer->channels - buffer->padded);
  g_string_append (code, "      { 0 } }");
}

/* Older headers lack the names of some formats, so the numbers are used. */
static void
append_image (GString *code, const FlBuffer *buffer)
{
  const FlImage *image = &buffer->image;
  g_autofree char *format = fl_image_format_to_text (image->format);
  g_autofree char *region_text = NULL;
  guint64 region[3];

  fl_buffer_get_image_region (buffer, region);
  region_text = fl_format_sizes (region, 3, ", ");
  g_string_append_printf (code, ",\n    .image_type = 0x%x /* %s */, .region = { %s }",
                          fl_image_types[image->type].cl_value,
                          fl_image_types[image->type].type_name, region_text);
  g_string_append_printf (code, ",\n    .format = { 0x%x, 0x%x } /* %s */",
                          image->format.order->cl_value, image->format.type->cl_value, format);
  append_number (code, "from_buffer", fl_image_has_buffer (image));
  append_number (code, "is_input", buffer->use == FL_USE_INPUT);
  if (image->from_buffer)
    append_number (code, "row_pitch", (double) (buffer->width * fl_buffer_cell_size (buffer)));
}

static void
append_results (GString *code, const FlBuffer *buffer, const FlResults *results, GHashTable *files)
{
  if (buffer->use == FL_USE_INPUT)
    append_file (code, "expected", buffer, buffer->contents, files);
  if (buffer->use != FL_USE_OUTPUT)
    return;

  append_file (code, "expected", buffer, results->expected, files);
  if (results->permitted[0] != NULL) {
    append_file (code, "low", buffer, results->permitted[0], files);
    append_file (code, "high", buffer, results->permitted[1], files);
    append_number (code, "alternatives", buffer->allowance == FL_ALLOWANCE_ALTERNATIVES);
  } else if (buffer->allowance == FL_ALLOWANCE_TOLERANCE) {
    append_number (code, "ulp", MAX ((double) buffer->tolerance.ulp, 0.5));
    append_number (code, "absolute", buffer->tolerance.absolute);
    append_number (code, "relative", buffer->tolerance.relative);
    append_number (code, "exact_integers", buffer->fields != NULL);
  }
}

void
fl_repro_append_buffers (GString *code, const FlTest *test, gboolean guarded, GHashTable *files)
{
  g_string_append (code, "static struct buffer buffers[] = {\n");
  for (guint i = 0; i < test->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (test->work, i);

    fl_c_append_literal (code, "  { .name = ", buffer->name, "");
    g_string_append_printf (
        code, ", .size = %u, .count = %zu, .cell = %zu, .poison = 0x%" G_GINT64_MODIFIER "x",
        fl_element_size (buffer->element), fl_buffer_elements (buffer),
        fl_buffer_cell_size (buffer), fl_element_poison (buffer->element));
    if (fl_buffer_is_image (buffer))
      append_image (code, buffer);
    else if (guarded)
      append_number (code, "guard", (double) fl_guard_size (buffer));
    append_fields (code, buffer);
    append_file (code, "input", buffer, buffer->contents, files);
    append_results (code, buffer, &test->results[i], files);
    g_string_append (code, " },\n");
  }
  g_string_append (code, "};\n");
}
