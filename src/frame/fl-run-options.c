#include "fl-run-options.h"

#include <glib/gi18n.h>

void
fl_run_options_hold (FlRunOptions *self)
{
  FlReference *reference = &self->reference;

  self->draft = self->draft != NULL ? fl_draft_ref (self->draft) : NULL;
  reference->twin = reference->twin != NULL ? fl_draft_ref (reference->twin) : NULL;
  reference->devices = reference->devices != NULL ? fl_device_list_ref (reference->devices) : NULL;
  reference->device = reference->device != NULL ? fl_device_info_ref (reference->device) : NULL;
}

void
fl_run_options_release (FlRunOptions *self)
{
  g_clear_pointer (&self->draft, fl_draft_unref);
  g_clear_pointer (&self->reference.twin, fl_draft_unref);
  g_clear_pointer (&self->reference.devices, fl_device_list_unref);
  g_clear_pointer (&self->reference.device, fl_device_info_unref);
}

char *
fl_run_options_get_name (const FlRunOptions *self)
{
  const FlWorkload *workload = self->config.workload;
  g_autofree char *settings = NULL;

  if (workload->funcs->get_name != NULL)
    return workload->funcs->get_name (self);
  settings = fl_config_describe (&self->config);
  return g_strdup_printf ("%s (%s)", workload->id, settings);
}

FlTest *
fl_run_options_make_test (const FlRunOptions *self, const FlFrame *frame, GError **error)
{
  const FlWorkloadFuncs *funcs = self->config.workload->funcs;

  return funcs->make_test != NULL ? funcs->make_test (self, frame, error) : NULL;
}

gboolean
fl_workload_takes_plant (const FlWorkload *self, FlPlant plant)
{
  return plant != FL_PLANT_RACE || (self != NULL && self->racy_kernel != NULL);
}

gboolean
fl_workload_parse_plant (const FlWorkload *self, const char *text, FlPlant *plant, GError **error)
{
  FlParameter parameter = { .key = "--plant",
                            .kind = FL_PARAMETER_CHOICE,
                            .choices = fl_plant_choices };
  gint64 value;

  if (!fl_parameter_parse (&parameter, text, &value, error))
    return FALSE;
  if (!fl_workload_takes_plant (self, value))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A race can be planted only where work-items share data, as in matmul."));
  *plant = value;
  return TRUE;
}
