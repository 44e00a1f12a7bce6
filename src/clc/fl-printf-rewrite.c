#include "fl-printf-rewrite.h"

#include "fl-printf-source.h"
#include "fl-source-words.h"

#include <glib/gi18n.h>

typedef struct {
  FlCase *work; /* The copy that is changed. */
  const FlClcOptions *options;
  gboolean had_output;
  gboolean has_value;
  gboolean is_declined; /* The case is better left as it was. */
} Rewrite;

static gboolean
mentions_printf (const FlProgram *program, const FlClcOptions *options)
{
  for (guint i = 0; i < program->sources->len && program->spirv == NULL; i++) {
    const char *text = fl_program_source (program, i)->text;

    if (!g_str_has_prefix (text, FL_PRINTF_PLAN_COMMENT) &&
        fl_source_mentions (text, "printf", options))
      return TRUE;
  }
  return FALSE;
}

static gboolean
may_store (const FlPrintfCalls *calls)
{
  for (guint i = 0; i < calls->functions->len; i++)
    if (fl_printf_calls_function (calls, i)->most_runs > 0 &&
        fl_printf_calls_function (calls, i)->stores)
      return TRUE;
  return FALSE;
}

static gboolean
check_launches (const FlCase *work, guint program, const FlPrintfCalls *calls, GError **error)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlFunction *kernel = fl_printf_calls_find_function (calls, launch->kernel);
    guint wanted;

    if (launch->program != program)
      continue;
    if (kernel == NULL || kernel->declarations->len == 0)
      return fl_fail (error, FL_ERROR_INPUT, _ ("There is no kernel “%s”."), launch->kernel);
    wanted = g_array_index (kernel->declarations, FlDeclaration, 0).n_parameters;
    if (launch->arguments->len != wanted)
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The number of arguments is %u, but the kernel “%s” takes %u."),
                      launch->arguments->len, launch->kernel, wanted);
  }
  return TRUE;
}

static gboolean
add_arguments (FlCase *work, guint program, const FlPrintfCalls *calls, const FlPrintfPlan *plan,
               GError **error)
{
  guint first_item = 0;

  for (guint i = 0; i < work->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (work, i);
    FlType uint_type = { .element = FL_ELEMENT_UINT, .channels = 1 };

    if (launch->program != program ||
        !fl_printf_calls_find_function (calls, launch->kernel)->prints)
      continue;
    if (launch->arguments->len + plan->scratch - plan->first_buffer + 2 > FL_MAX_ARGUMENTS)
      return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The kernel “%s” has too many arguments."),
                      launch->kernel);
    for (guint buffer = plan->first_buffer; buffer <= plan->scratch; buffer++)
      fl_launch_add_output (launch, buffer);
    fl_launch_add_typed (launch, uint_type, &first_item);
    first_item += fl_launch_count_items (launch);
  }
  return TRUE;
}

static gboolean
store_calls (Rewrite *self, guint program, const FlPrintfCalls *calls, GError **error)
{
  FlSource *source = fl_program_source (fl_case_program (self->work, program), 0);
  g_autoptr (FlPrintfPlan) plan = NULL;
  gboolean prints = FALSE;
  char *text;

  for (guint i = 0; i < calls->calls->len; i++) {
    const FlPrintfCall *call = &g_array_index (calls->calls, FlPrintfCall, i);

    prints |= call->most_calls > 0;
    self->has_value |= call->most_calls > 0 && fl_printf_call_has_value (call);
  }
  if (!prints)
    return TRUE;

  plan = fl_printf_plan_new (self->work, program, calls, error);
  if (plan == NULL || !add_arguments (self->work, program, calls, plan, error))
    return FALSE;
  text = fl_printf_write_source (self->work, source, calls, plan, error);
  if (text == NULL)
    return FALSE;
  fl_text_take (&source->text, text);
  return TRUE;
}

static gboolean
rewrite_program (Rewrite *self, guint index, GError **error)
{
  const FlProgram *program = fl_case_program (self->work, index);
  g_auto (GStrv) kernels = fl_case_list_kernels (self->work, index);
  g_autoptr (FlPrintfCalls) calls = NULL;

  if (kernels[0] == NULL)
    return TRUE;
  if (!mentions_printf (program, self->options)) {
    self->is_declined |= self->had_output;
    return TRUE;
  }
  if (program->sources->len > 1)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("The program is linked from several sources."));

  calls = fl_printf_calls_find (program, (const char *const *) kernels, self->options, error);
  if (calls == NULL || !check_launches (self->work, index, calls, error))
    return FALSE;
  self->is_declined |= self->had_output && may_store (calls);
  return self->is_declined || store_calls (self, index, calls, error);
}

static gboolean
rewrite_programs (Rewrite *self, GError **error)
{
  for (guint i = 0; i < self->work->programs->len && !self->is_declined; i++)
    if (!rewrite_program (self, i, error))
      return FALSE;
  return self->is_declined || self->has_value ||
         fl_fail (error, FL_ERROR_INPUT, _ ("The kernel prints no values."));
}

FlCase *
fl_printf_rewrite (FlCase *work, const FlClcOptions *options, GError **error)
{
  g_autoptr (FlCase) copy = NULL;
  g_autoptr (GError) cause = NULL;
  Rewrite self = { .options = options };
  gboolean prints = FALSE;

  for (guint i = 0; i < work->programs->len; i++)
    prints |= mentions_printf (fl_case_program (work, i), options);
  if (!prints)
    return fl_case_ref (work);

  for (guint i = 0; i < work->buffers->len; i++)
    self.had_output |= fl_case_buffer (work, i)->use == FL_USE_OUTPUT;
  copy = fl_case_copy (work);
  self.work = copy;
  if (rewrite_programs (&self, &cause) && !self.is_declined) {
    g_debug ("The kernels only print, so their printed values are stored and compared");
    return g_steal_pointer (&copy);
  }

  if (g_cancellable_set_error_if_cancelled (options->cancellable, error))
    return NULL;
  if (self.had_output || cause == NULL) {
    g_debug ("Printed values are not compared: %s",
             cause != NULL ? cause->message : "the kernels write outputs");
    return fl_case_ref (work);
  }
  /* Translators: a sentence that gives the reason follows. */
  fl_fail (error, cause->code,
           _ ("No buffer is an output, and what the kernel prints cannot be compared. %s"),
           cause->message);
  fl_error_add_place (error, work->origin, 0);
  return NULL;
}
