#include "fl-inspect.h"

#include "fl-code.h"
#include "fl-driver-signatures.h"
#include "fl-layout-check.h"
#include "fl-realise.h"
#include "fl-resolve-types.h"

static gboolean
build (FlWorker *worker, guint program, const FlCase *work, const char *more_source,
       const char *more_options, GError **error)
{
  g_autofree char *options =
      g_strconcat (fl_case_program (work, 0)->options->str, " ", more_options, NULL);
  g_autoptr (GString) source = g_string_new (NULL);

  /* Drivers otherwise call the file by a name of their own, or by a path in the user's home. */
  fl_code_append_place (source, fl_case_main_source (work)->name, 1);
  g_string_append_printf (source, "%s\n%s", fl_case_main_source (work)->text, more_source);
  return fl_worker_build (worker, program, source->str, options, error);
}

gboolean
fl_inspect_build (FlWorker *worker, const FlDeviceInfo *device, const FlCase *work, GError **error)
{
  g_autofree char *options =
      g_strconcat ("-cl-kernel-arg-info ", fl_device_info_get_options (device), NULL);
  g_autoptr (GError) cause = NULL;

  if (build (worker, FL_PROGRAM_CASE, work, "", options, &cause))
    return TRUE;
  if (g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD))
    cause->code = FL_ERROR_INPUT;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

FlClcOptions
fl_builder_get_clc_options (const FlBuilder *self)
{
  return (FlClcOptions){ .device = self->device,
                         .timeout_seconds = self->wait.timeout_seconds,
                         .cancellable = self->wait.cancellable };
}

static GPtrArray *
describe_kernels (FlWorker *worker, const FlBuilder *builder, const FlCase *work,
                  gboolean all_types, GError **error)
{
  g_autoptr (GVariant) kernels = fl_worker_describe (worker, FL_PROGRAM_CASE, error);
  g_autoptr (GPtrArray) signatures = fl_signatures_new ();
  FlClcOptions options = fl_builder_get_clc_options (builder);

  if (kernels == NULL)
    return NULL;
  fl_signatures_add_from_driver (signatures, 0, kernels);
  fl_signatures_resolve (signatures, worker, work, all_types, &options);
  if (g_cancellable_set_error_if_cancelled (options.cancellable, error))
    return NULL;
  return g_steal_pointer (&signatures);
}

GPtrArray *
fl_inspect_kernels (FlWorker *worker, const FlCase *work, gboolean all_types, GError **error)
{
  FlBuilder builder = { 0 };
  g_autoptr (GPtrArray) signatures = describe_kernels (worker, &builder, work, all_types, error);

  if (signatures == NULL || !fl_case_check_layouts (work, signatures, error))
    return NULL;
  return g_steal_pointer (&signatures);
}

GPtrArray *
fl_inspect_case (const FlCase *work, const FlBuilder *builder, GError **error)
{
  g_autoptr (FlWorker) worker = fl_worker_open (builder->device, &builder->wait, error);

  if (worker == NULL || !fl_inspect_build (worker, builder->device, work, error))
    return NULL;
  return describe_kernels (worker, builder, work, TRUE, error);
}

GPtrArray *
fl_inspect (const FlDraft *draft, gpointer builder, GError **error)
{
  g_autoptr (FlCase) work = fl_draft_get_outline (draft, error);

  return work != NULL ? fl_inspect_case (work, builder, error) : NULL;
}
