#include "fl-trace-case.h"

#include "fl-packed-program.h"

#include <glib/gi18n.h>

FlProgram *
fl_trace_read_program (const FlTrace *self, const FlTraceProgram *program, GError **error)
{
  g_autoptr (GVariant) contents = NULL;
  g_autoptr (GBytes) packed = NULL;
  FlProgram *unpacked;
  guint64 size_bytes;

  if (!program->has_source) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The kernel came as a binary, and has no source."));
    return NULL;
  }
  contents = fl_trace_file_read_record (&self->file, program->id, FL_RECORD_PROGRAM, error);
  if (contents == NULL)
    return NULL;
  g_variant_get_child (contents, 0, "t", &size_bytes);
  packed = fl_trace_file_read_contents (&self->file, contents,
                                        MIN (size_bytes, FL_MAX_PACKED_PROGRAM_BYTES), error);
  if (packed == NULL)
    return NULL;
  unpacked = fl_program_unpack (packed);
  if (unpacked == NULL)
    fl_trace_file_fail (&self->file, program->id, error);
  return unpacked;
}

static guint64
get_size (const FlTraceUse *use)
{
  const FlTraceMemory *memory = use->memory;

  if (memory->image.type == FL_IMAGE_NONE)
    return use->end - use->begin;
  return (guint64) memory->width * memory->height *
         fl_type_size (fl_image_format_get_pixel_type (memory->image.format));
}

static gboolean
add_buffer (FlCase *work, const FlTraceUse *use)
{
  const FlTraceMemory *memory = use->memory;
  guint64 size_bytes = get_size (use);
  FlBuffer *buffer;

  if (size_bytes == 0 || size_bytes > FL_MAX_BUFFER_BYTES)
    return FALSE;
  buffer = fl_case_add_buffer (work, "", FL_ELEMENT_UCHAR, 1, size_bytes, 1);
  buffer->use = fl_trace_use_is_changed (use) ? FL_USE_OUTPUT : FL_USE_INPUT;
  if (memory->image.type != FL_IMAGE_NONE) {
    buffer->width = memory->width;
    buffer->height = memory->height;
    buffer->image.slices = memory->image.slices;
    fl_buffer_set_image (buffer, memory->image.type, memory->image.format);
  }
  return TRUE;
}

static gboolean
add_memory_argument (FlCase *work, FlLaunch *launch, const guint64 numbers[3])
{
  FlArgument argument = { .kind = FL_ARGUMENT_OUTPUT, .buffer = numbers[0] };
  FlBuffer *buffer;

  if (numbers[0] >= work->buffers->len)
    return FALSE;
  buffer = fl_case_buffer (work, argument.buffer);
  argument.as_image = fl_buffer_is_image (buffer);
  if (!argument.as_image && numbers[2] != fl_buffer_size (buffer)) {
    argument.part_offset = numbers[1];
    argument.part_bytes = numbers[2];
  }
  if (argument.part_offset >= fl_buffer_size (buffer) ||
      argument.part_bytes > fl_buffer_size (buffer) - argument.part_offset)
    return FALSE;
  if (*buffer->name == '\0') {
    fl_text_take (&buffer->name, g_strdup_printf ("arg%u", launch->arguments->len));
    buffer->role = buffer->name;
  }
  g_array_append_val (launch->arguments, argument);
  return TRUE;
}

static gboolean
add_argument (FlCase *work, FlLaunch *launch, GVariant *given)
{
  g_autoptr (GVariant) value = NULL;
  guint64 numbers[3];
  guint kind;

  g_variant_get (given, "(uttt@ay)", &kind, &numbers[0], &numbers[1], &numbers[2], &value);
  if (kind == FL_GIVEN_MEMORY)
    return add_memory_argument (work, launch, numbers);
  if (kind == FL_GIVEN_VALUE && g_variant_get_size (value) > 0 &&
      g_variant_get_size (value) <= FL_MAX_VALUE_BYTES)
    fl_launch_add_value (launch, g_variant_get_data (value), g_variant_get_size (value));
  else if (kind == FL_GIVEN_LOCAL && numbers[0] <= G_MAXINT)
    fl_launch_add_local (launch, numbers[0]);
  else if (kind == FL_GIVEN_SAMPLER && numbers[1] <= FL_ADDRESS_MIRRORED_REPEAT &&
           numbers[2] <= FL_FILTER_LINEAR)
    fl_launch_add_sampler (launch, (FlSampler){ .normalized = numbers[0] != 0,
                                                .addressing = numbers[1],
                                                .filter = numbers[2] });
  else
    return FALSE;
  return TRUE;
}

static gboolean
add_launch (FlCase *work, const FlTraceLaunch *recorded, GVariant *record)
{
  FlLaunch *launch = fl_case_add_launch (work, recorded->kernel->name);
  g_autoptr (GVariant) sizes = g_variant_get_child_value (record, 4);
  g_autoptr (GVariant) arguments = g_variant_get_child_value (record, 5);

  if (g_variant_n_children (sizes) != recorded->dimensions ||
      g_variant_n_children (arguments) > FL_MAX_ARGUMENTS)
    return FALSE;
  launch->dimensions = recorded->dimensions;
  for (guint i = 0; i < launch->dimensions; i++)
    g_variant_get_child (sizes, i, "(ttt)", &launch->global_size[i], &launch->local_size[i],
                         &launch->global_offset[i]);
  for (guint i = 0; i < recorded->command.n_uses; i++)
    if (!add_buffer (work, &recorded->command.uses[i]))
      return FALSE;
  for (gsize i = 0; i < g_variant_n_children (arguments); i++) {
    g_autoptr (GVariant) given = g_variant_get_child_value (arguments, i);

    if (!add_argument (work, launch, given))
      return FALSE;
  }
  for (guint i = 0; i < work->buffers->len; i++)
    if (!fl_case_uses_buffer (work, i))
      return FALSE;
  return fl_case_get_size (work) <= FL_MAX_CASE_BYTES;
}

FlCase *
fl_trace_read_outline (const FlTrace *self, const FlTraceLaunch *launch, const FlProgram *program,
                       GError **error)
{
  g_autoptr (GVariant) record =
      fl_trace_file_read_record (&self->file, launch->command.id, FL_RECORD_LAUNCH, error);
  g_autoptr (FlCase) work = program != NULL ? fl_case_new_for_program (program) : fl_case_new ("");

  if (record == NULL)
    return NULL;
  work->title = g_strdup_printf ("%s, launch %u", launch->kernel->title, launch->index);
  if (add_launch (work, launch, record))
    return g_steal_pointer (&work);
  fl_trace_file_fail (&self->file, launch->command.id, error);
  return NULL;
}

static GBytes *
read_use (const FlTrace *self, const FlTraceLaunch *launch, FlRecordKind kind, guint use,
          GError **error)
{
  guint64 id = kind == FL_RECORD_INPUTS ? launch->inputs_id : launch->outputs_id;
  g_autoptr (GVariant) record = fl_trace_file_read_record (&self->file, id, kind, error);
  g_autoptr (GVariant) listed = NULL;
  g_autoptr (GVariant) contents = NULL;

  if (record == NULL)
    return NULL;
  listed = g_variant_get_child_value (record, 1);
  /* The file may have been changed since it was opened. */
  if (use >= g_variant_n_children (listed)) {
    fl_trace_file_fail (&self->file, id, error);
    return NULL;
  }
  contents = g_variant_get_child_value (listed, use);
  return fl_trace_file_read_contents (&self->file, contents, get_size (&launch->command.uses[use]),
                                      error);
}

gboolean
fl_trace_read_contents (const FlTrace *self, const FlTraceLaunch *launch, const guint *uses,
                        FlTest *test, GError **error)
{
  for (guint i = 0; i < test->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (test->work, i);

    buffer->contents = read_use (self, launch, FL_RECORD_INPUTS, uses[i], error);
    if (buffer->contents == NULL)
      return FALSE;
    if (buffer->use != FL_USE_OUTPUT || launch->outputs_id == 0)
      continue;
    if (fl_trace_use_is_changed (&launch->command.uses[uses[i]]))
      test->results[i].recorded = read_use (self, launch, FL_RECORD_OUTPUTS, uses[i], error);
    else
      test->results[i].recorded = g_bytes_ref (buffer->contents);
    if (test->results[i].recorded == NULL)
      return FALSE;
  }
  return TRUE;
}

gboolean
fl_trace_find_changed_bytes (const FlTrace *self, const FlTraceLaunch *launch, guint use,
                             guint64 *begin, guint64 *end)
{
  g_autoptr (GBytes) before = read_use (self, launch, FL_RECORD_INPUTS, use, NULL);
  g_autoptr (GBytes) after = read_use (self, launch, FL_RECORD_OUTPUTS, use, NULL);
  const guint8 *old_bytes, *new_bytes;
  gsize first = 0, last;

  if (before == NULL || after == NULL)
    return FALSE;
  old_bytes = g_bytes_get_data (before, &last);
  new_bytes = g_bytes_get_data (after, NULL);
  while (first < last && old_bytes[first] == new_bytes[first])
    first++;
  while (last > first && old_bytes[last - 1] == new_bytes[last - 1])
    last--;
  *begin = launch->command.uses[use].begin + first;
  *end = launch->command.uses[use].begin + last;
  return first < last;
}
