#include "fl-launch-details.h"

#include "fl-abridge.h"
#include "fl-component.h"
#include "fl-device-name.h"
#include "fl-trace-words.h"
#include "fl-values.h"

#include <glib/gi18n.h>

static void
fact_clear (gpointer data)
{
  FlLaunchFact *fact = data;

  g_free (fact->name);
  g_free (fact->value);
  g_free (fact->origin);
}

static GArray *
array_new (guint element_size, GDestroyNotify clear)
{
  GArray *array = g_array_new (FALSE, FALSE, element_size);

  g_array_set_clear_func (array, clear);
  return array;
}

/* Takes over @value. The array owns the result. */
static FlLaunchFact *
add_fact (GArray *facts, const char *name, char *value)
{
  FlLaunchFact fact = { .name = fl_abridge (name, FL_MOST_NAME_CHARACTERS),
                        .value = fl_abridge (value, FL_MOST_SENTENCE_CHARACTERS) };

  g_free (value);
  g_array_append_val (facts, fact);
  return &g_array_index (facts, FlLaunchFact, facts->len - 1);
}

static void
list_sizes (GArray *facts, const FlLaunch *launch)
{
  const guint64 *offset = launch->global_offset;

  add_fact (facts, _ ("Work-group"),
            launch->local_size[0] > 0
                ? fl_format_sizes (launch->local_size, launch->dimensions, "×")
                : g_strdup (_ ("The driver’s choice")));
  if (offset[0] > 0 || offset[1] > 0 || offset[2] > 0)
    add_fact (facts, _ ("Offset"), fl_format_sizes (offset, launch->dimensions, ", "));
}

static void
list_settings (FlLaunchDetails *self, const FlTraceLaunch *launch)
{
  add_fact (self->settings, _ ("Kernel"), g_strdup (launch->kernel->title));
  add_fact (self->settings, _ ("Work-items"),
            fl_format_sizes (launch->global_size, launch->dimensions, "×"));
  if (self->test != NULL)
    list_sizes (self->settings, fl_case_launch (self->test->work, 0));
  add_fact (self->settings, _ ("Device"), fl_device_get_short_name (launch->device));
  if (self->source.options != NULL && *self->source.options != '\0')
    add_fact (self->settings, _ ("Build options"), g_strdup (self->source.options));
}

static char *
describe_buffer (const FlBuffer *buffer)
{
  g_autofree char *type = fl_buffer_describe_type (buffer);
  g_autofree char *size = fl_format_bytes (fl_buffer_size (buffer));

  if (buffer->height > 1)
    return g_strdup_printf ("%s, %u×%u, %s", type, buffer->width, buffer->height, size);
  return g_strdup_printf ("%s × %u, %s", type, buffer->width, size);
}

static char *
describe_value (const FlLaunch *launch, const FlArgument *argument)
{
  const guint8 *value = launch->values->data + argument->value_offset;
  FlType bytes = { .element = FL_ELEMENT_UCHAR, .channels = 1 };

  if (argument->type.fields != NULL)
    return fl_fields_format (argument->type.fields, value);
  if (argument->type.channels > 0)
    return fl_values_format (argument->type, value, 1);
  return fl_values_format (bytes, value, argument->size_bytes);
}

static char *
describe_argument (const FlCase *work, const FlArgument *argument)
{
  g_autofree char *size = fl_format_bytes (argument->size_bytes);

  switch (argument->kind) {
  case FL_ARGUMENT_VALUE:
    return describe_value (fl_case_launch (work, 0), argument);
  case FL_ARGUMENT_LOCAL:
    return g_strdup_printf (_ ("%s of local memory"), size);
  case FL_ARGUMENT_NULL:
    return g_strdup ("NULL");
  case FL_ARGUMENT_SAMPLER:
    return g_strjoin (", ", fl_filter_choices[argument->sampler.filter].id,
                      fl_addressing_choices[argument->sampler.addressing].id, NULL);
  default:
    return describe_buffer (fl_case_buffer (work, argument->buffer));
  }
}

static void
find_origin (FlLaunchFact *fact, const FlTrace *trace, const FlTraceLaunch *launch,
             const FlTraceUse *use)
{
  const FlTraceCommand *writer = fl_trace_find_writer (trace, launch, use);

  if (writer != NULL && writer->launch != NULL) {
    fact->writer = writer->launch->index;
    fact->origin = g_strdup_printf (_ ("Last written by launch %1$u, “%2$s”"), fact->writer,
                                    writer->launch->kernel->title);
  } else if (writer != NULL) {
    fact->origin = g_strdup_printf (_ ("Last written by %s"), writer->call);
  } else if (use->memory->owner->is_foreign) {
    fact->origin = g_strdup (_ ("Filled by something that is not recorded"));
  } else if (fl_trace_memory_is_born_filled (use->memory->owner)) {
    fact->origin = g_strdup (_ ("Filled by the host when it was made"));
  } else {
    fact->origin = g_strdup (_ ("Not changed before this launch"));
  }
}

static void
list_arguments (FlLaunchDetails *self, FlTraceCases *cases, const FlTraceLaunch *recorded,
                const FlLaunchCase *launch_case)
{
  const FlCase *work = self->test->work;
  const FlLaunch *launch = fl_case_launch (work, 0);
  const FlSignature *signature =
      fl_trace_cases_get_signature (cases, recorded->kernel, recorded->device);
  gboolean has_names = signature != NULL && signature->slots->len == launch->arguments->len;

  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    g_autofree char *name = has_names ? fl_text_to_line (fl_signature_slot (signature, i)->name)
                                      : g_strdup_printf ("arg%u", i);
    FlLaunchFact *fact = add_fact (self->arguments, name, describe_argument (work, argument));

    if (fl_argument_is_buffer (argument))
      find_origin (fact, fl_trace_cases_get_trace (cases), recorded,
                   launch_case->uses[argument->buffer]);
  }
}

FlLaunchDetails *
fl_launch_details_read (FlTraceCases *cases, const FlTraceLaunch *launch)
{
  FlLaunchDetails *self = g_atomic_rc_box_new0 (FlLaunchDetails);
  g_auto (FlLaunchCase) launch_case = { 0 };
  g_autoptr (GError) error = NULL;

  self->settings = array_new (sizeof (FlLaunchFact), fact_clear);
  self->arguments = array_new (sizeof (FlLaunchFact), fact_clear);
  fl_launch_source_read (&self->source, fl_trace_cases_get_trace (cases), launch->kernel);
  if (fl_trace_cases_read (cases, launch, &launch_case, &error)) {
    self->test = fl_test_ref (launch_case.test);
    if (self->test->work->buffers->len == 0)
      self->absence = g_strdup (_ ("This launch has no buffer or image to show."));
    list_arguments (self, cases, launch, &launch_case);
  } else {
    self->absence = g_strdup (error->message);
  }
  list_settings (self, launch);
  return self;
}

FlLaunchDetails *
fl_launch_details_ref (FlLaunchDetails *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
details_clear (gpointer data)
{
  FlLaunchDetails *self = data;

  g_clear_pointer (&self->test, fl_test_unref);
  g_free (self->absence);
  fl_launch_source_clear (&self->source);
  g_array_unref (self->settings);
  g_array_unref (self->arguments);
}

void
fl_launch_details_unref (FlLaunchDetails *self)
{
  g_atomic_rc_box_release_full (self, details_clear);
}
