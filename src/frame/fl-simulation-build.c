#include "fl-simulation-build.h"

#include "fl-driver-signatures.h"

static gboolean
build (FlSimulation *simulation, FlWorker *worker, const char *user_options, GError **error)
{
  FlCase *work = simulation->work;
  g_autoptr (GError) cause = NULL;

  fl_case_add_option (work, "%s", fl_device_info_get_options (fl_worker_get_device (worker)));
  if (user_options != NULL)
    fl_case_add_option (work, "%s", user_options);
  if (fl_worker_build (worker, FL_PROGRAM_CASE, fl_case_main_source (work)->text,
                       fl_case_program (work, 0)->options->str, &cause))
    return TRUE;
  if (user_options != NULL && g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD))
    cause->code = FL_ERROR_INPUT;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

guint
fl_query_group_limit (FlWorker *worker, guint program, GError **error)
{
  g_autoptr (GVariant) kernels = fl_worker_describe (worker, program, error);
  g_autoptr (GPtrArray) signatures = fl_signatures_new ();
  guint limit = G_MAXUINT;

  if (kernels == NULL)
    return 0;
  fl_signatures_add_from_driver (signatures, program, kernels);
  for (guint i = 0; i < signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (signatures, i);

    limit = MIN (limit, signature->max_group);
  }
  return limit;
}

gboolean
fl_simulation_build (FlSimulation **simulation, FlWorker *worker, const FlDeviceInfo *tuned_for,
                     const char *user_options, GError **error)
{
  /* The size may be compiled in, and so change the limit again. It falls in each round. */
  while (build (*simulation, worker, user_options, error)) {
    FlConfig config = (*simulation)->config;
    guint limit = fl_query_group_limit (worker, FL_PROGRAM_CASE, error);
    g_autoptr (FlDeviceInfo) limited = NULL;

    if (limit == 0)
      return FALSE;
    if ((*simulation)->largest_group <= limit)
      return TRUE;

    g_debug ("A kernel runs in groups of up to %u, not %u; building again", limit,
             (*simulation)->largest_group);
    limited = fl_device_info_with_group_limit (tuned_for, limit);
    fl_simulation_unref (*simulation);
    *simulation = fl_simulation_new (&config, limited, error);
    if (*simulation == NULL)
      return FALSE;
  }
  return FALSE;
}
