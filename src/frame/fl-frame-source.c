#include "fl-frame-source.h"

static gboolean
build (FlFrameSource *self, const char *user_options, GError **error)
{
  FlCase *work = self->simulation->work;
  g_autoptr (GError) cause = NULL;

  fl_case_add_option (work, "%s", fl_device_info_get_options (self->device));
  if (user_options != NULL)
    fl_case_add_option (work, "%s", user_options);
  if (fl_worker_build (self->worker, FL_PROGRAM_CASE, fl_case_main_source (work)->text,
                       fl_case_program (work, 0)->options->str, &cause))
    return TRUE;
  if (user_options != NULL && g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD))
    cause->code = FL_ERROR_INPUT;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

gboolean
fl_frame_source_open (FlFrameSource *self, const FlRunOptions *options, const FlDeviceInfo *device,
                      const FlWaitOptions *wait, GError **error)
{
  const FlDeviceInfo *tuned_for = options->tuned_for != NULL ? options->tuned_for : device;

  self->device = device;
  self->simulation = fl_simulation_new (&options->config, tuned_for, error);
  if (self->simulation == NULL)
    return FALSE;
  self->worker = fl_worker_open (device, wait, error);
  if (self->worker == NULL || !build (self, options->build_options, error))
    return FALSE;
  self->simulation->build_log = g_strdup (fl_worker_get_build_log (self->worker));
  self->first_totals.mistake = self->simulation->mistake;
  return TRUE;
}

void
fl_frame_source_close (FlFrameSource *self)
{
  g_clear_pointer (&self->worker, fl_worker_free);
  g_clear_pointer (&self->simulation, fl_simulation_unref);
}
