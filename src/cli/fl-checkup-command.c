#include "fl-checkup.h"
#include "fl-command.h"

#include <glib/gi18n.h>

typedef struct {
  FlCommand *command;
  FlCheckupSummary summary;
  guint finished;
  const FlWorkload *workload;
  JsonArray *results;
} Checkup;

static gboolean
on_progress (double fraction, gpointer data)
{
  Checkup *self = data;

  if (fl_progress_is_due () || fraction == 0)
    fl_progress_show ((self->finished + fraction) / self->summary.planned,
                      _ (self->workload->title));
  return !fl_interrupt_is_requested ();
}

static void
report (Checkup *self, const FlCheckupResult *result)
{
  JsonObject *object = json_object_new ();

  fl_json_set_outcome (object, result->status, result->message);
  fl_json_set_run (object, result->device, &result->config, &result->totals);
  fl_json_set_findings (object, result->frame, result->findings);
  json_array_add_object_element (self->results, object);

  fl_command_print (self->command, "  %-10s %-10s %s\n", result->config.workload->id,
                    fl_checkup_result_get_word (result), result->message);
  if (result->findings != NULL && result->findings->description != NULL)
    fl_command_print (self->command, "  %21s %s\n", "", result->findings->description);
}

static void
check_device (Checkup *self, FlDeviceInfo *device)
{
  fl_command_print (self->command, "%s\n", device->name);
  for (guint i = 0; fl_workloads[i] != NULL && !fl_interrupt_is_requested (); i++) {
    g_autoptr (FlCheckupResult) result = NULL;

    self->workload = fl_workloads[i];
    on_progress (0, self);
    result = fl_checkup_run (device, self->workload, self->command->timeout_seconds, NULL,
                             on_progress, self);
    fl_checkup_summary_add (&self->summary, result);
    self->finished++;
    report (self, result);
  }
  fl_command_print (self->command, "\n");
}

int
fl_checkup_command (FlCommand *command)
{
  Checkup self = { .command = command };
  g_autoptr (GError) error = NULL;
  g_autofree char *message = NULL;
  gboolean all_devices;
  FlDeviceInfo *chosen;
  GPtrArray *devices;
  FlStatus status;

  fl_interrupt_catch ();
  if (!fl_command_parse (command, "", 0, NULL, &error))
    return fl_command_fail (command, error);
  chosen = fl_command_choose_device (command, &error);
  if (chosen == NULL)
    return fl_command_fail (command, error);

  all_devices = command->device_query == NULL;
  devices = fl_command_get_devices (command)->devices;
  self.summary.planned = fl_workloads_count () * (all_devices ? devices->len : 1);
  self.results = json_array_new ();
  for (guint i = 0; i < devices->len && !fl_interrupt_is_requested (); i++)
    if (all_devices || g_ptr_array_index (devices, i) == chosen)
      check_device (&self, g_ptr_array_index (devices, i));

  status = fl_checkup_summary_get_status (&self.summary);
  message = fl_checkup_summary_describe (&self.summary);
  fl_json_set_outcome (command->result, status, message);
  fl_json_set_run (command->result, all_devices ? NULL : chosen, NULL, &self.summary.totals);
  json_object_set_array_member (command->result, "devices",
                                fl_json_from_devices (command->devices));
  json_object_set_array_member (command->result, "results", self.results);
  fl_command_print (command, "%s\n", message);
  return fl_exit_status (status, NULL);
}
