#include "fl-prepare.h"

#include "fl-clc-kernels.h"
#include "fl-inspect.h"
#include "fl-printf-rewrite.h"
#include "fl-realise.h"
#include "fl-stored-type.h"

/* Case files had no way to state fields before version 3, and gave a struct as uchar[N]. */
static gboolean
may_be_struct (const FlBuffer *buffer)
{
  return buffer->element == FL_ELEMENT_UCHAR && buffer->channels > 1 && buffer->fields == NULL &&
         !buffer->padded && !fl_buffer_is_image (buffer) &&
         (buffer->allowance == FL_ALLOWANCE_NONE || buffer->allowance == FL_ALLOWANCE_TOLERANCE);
}

static gboolean
is_given_bytes (const FlCase *work, const FlLaunch *launch, guint index)
{
  const FlArgument *argument = fl_launch_argument (launch, index);

  return fl_argument_is_buffer (argument) &&
         may_be_struct (fl_case_buffer (work, argument->buffer));
}

static gboolean
gives_bytes_to_struct (const FlCase *work, const FlLaunch *launch, GHashTable *kernels)
{
  GArray *parameters = g_hash_table_lookup (kernels, launch->kernel);

  for (guint i = 0; parameters != NULL && i < MIN (parameters->len, launch->arguments->len); i++)
    if (is_given_bytes (work, launch, i) &&
        g_array_index (parameters, FlClcParameter, i).slot.type.fields != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
launches_bytes (const FlCase *work, guint program)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    for (guint j = 0; launch->program == program && j < launch->arguments->len; j++)
      if (is_given_bytes (work, launch, j))
        return TRUE;
  }
  return FALSE;
}

/* Each test is dearer than the one before, and all are cheaper than asking the device. */
static gboolean
program_takes_bytes_as_struct (const FlCase *work, guint index, const FlClcOptions *options)
{
  const FlProgram *program = fl_case_program (work, index);

  if (program->spirv != NULL || !launches_bytes (work, index))
    return FALSE;
  for (guint i = 0; i < program->sources->len; i++) {
    const FlSource *source = fl_program_source (program, i);
    g_autoptr (GHashTable) kernels = NULL;
    g_autoptr (GError) error = NULL;

    if (strstr (source->text, "struct") == NULL && strstr (source->text, "union") == NULL)
      continue;
    kernels = fl_clc_read_kernels (program, source, options, &error);
    if (kernels == NULL) {
      g_debug ("Any structs of %s are compared as bytes: %s", source->name, error->message);
      continue;
    }
    for (guint j = 0; j < work->launches->len; j++)
      if (fl_case_launch (work, j)->program == index &&
          gives_bytes_to_struct (work, fl_case_launch (work, j), kernels))
        return TRUE;
  }
  return FALSE;
}

/* NULL unless every kernel that is given the buffer takes it as the same struct. To any other
 * kernel, the padding may be data. */
static const FlStruct *
find_agreed_layout (const FlCase *work, guint buffer, GPtrArray *signatures)
{
  guint cell_size = fl_buffer_cell_size (fl_case_buffer (work, buffer));
  const FlStruct *agreed = NULL;

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    for (guint j = 0; j < launch->arguments->len && !launch->planted; j++) {
      const FlArgument *argument = fl_launch_argument (launch, j);
      const FlStruct *layout = NULL;

      if (!fl_argument_is_buffer (argument) || argument->buffer != buffer)
        continue;
      if (signature != NULL && j < signature->slots->len)
        layout = fl_signature_slot (signature, j)->type.fields;
      if (layout == NULL || layout->size_bytes != cell_size ||
          argument->part_offset % cell_size != 0 || (agreed != NULL && layout != agreed))
        return NULL;
      agreed = layout;
    }
  }
  return agreed;
}

static void
add_fields (FlCase *work, GPtrArray *signatures)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (work, i);

    if (!may_be_struct (buffer))
      continue;
    buffer->fields = find_agreed_layout (work, i, signatures);
    g_debug ("The buffer %s has the fields of %s", buffer->name,
             buffer->fields != NULL ? buffer->fields->name : "no struct");
  }
}

/* Gives buffers of bare bytes the struct that the kernels take, or the floats that they store. */
static gboolean
type_bytes (FlTest *test, gboolean has_twin, const FlBuilder *builder, GError **error)
{
  FlClcOptions options = fl_builder_get_clc_options (builder);
  g_autoptr (GPtrArray) signatures = NULL;
  g_autoptr (GError) cause = NULL;
  gboolean is_needed = FALSE;

  for (guint i = 0; i < test->work->programs->len && !is_needed; i++)
    is_needed = program_takes_bytes_as_struct (test->work, i, &options);
  if (!is_needed && !fl_test_may_store_floats (test, has_twin, &options))
    return TRUE;

  /* If this fails, so will the run, which says why. */
  signatures = fl_inspect_case (test->work, builder, &cause);
  if (signatures == NULL) {
    g_debug ("Structs and floats are compared as bytes: %s", cause->message);
    return !g_cancellable_set_error_if_cancelled (options.cancellable, error);
  }
  add_fields (test->work, signatures);
  fl_test_use_stored_types (test, has_twin, signatures);
  return TRUE;
}

static gboolean
has_stated_results (const FlTest *test)
{
  for (guint i = 0; i < test->work->buffers->len; i++)
    if (test->results[i].expected != NULL || test->results[i].recorded != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
store_printed_values (FlTest *test, const FlBuilder *builder, GError **error)
{
  FlClcOptions options = fl_builder_get_clc_options (builder);
  g_autoptr (GError) cause = NULL;
  FlCase *rewritten = fl_printf_rewrite (test->work, &options, &cause);

  if (rewritten != NULL) {
    fl_case_unref (test->work);
    test->work = rewritten;
    return TRUE;
  }
  /* For a source that does not compile, the driver's log is the better message. */
  if (builder->device != NULL) {
    g_autoptr (GPtrArray) signatures = fl_inspect_case (test->work, builder, error);

    if (signatures == NULL)
      return FALSE;
  }
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

FlTest *
fl_draft_prepare (const FlDraft *draft, const FlDeviceInfo *device, const FlWaitOptions *wait,
                  GError **error)
{
  g_autoptr (FlTest) test = fl_draft_realise (draft, error);
  FlBuilder builder = { .device = device, .wait.timeout_seconds = FL_DEFAULT_TIMEOUT_SECONDS };
  gboolean has_twin = draft->reference_path != NULL || draft->is_twin;

  if (test == NULL)
    return NULL;
  if (wait != NULL)
    builder.wait = *wait;
  if (device != NULL && !type_bytes (test, has_twin, &builder, error))
    return NULL;
  if (!has_stated_results (test) && !store_printed_values (test, &builder, error))
    return NULL;
  return g_steal_pointer (&test);
}
