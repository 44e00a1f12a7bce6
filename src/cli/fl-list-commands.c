#include "fl-command.h"

#include <glib/gi18n.h>

static void
print_devices (FlCommand *command, const FlDeviceList *list)
{
  FlDeviceInfo *preferred = fl_device_list_choose (list, NULL, NULL);

  for (guint i = 0; i < list->devices->len; i++) {
    FlDeviceInfo *device = g_ptr_array_index (list->devices, i);
    g_autofree char *summary = fl_device_info_summarise (device);
    /* Translators: the name of the device that is used if none is chosen. */
    g_autofree char *name =
        g_strdup_printf (device == preferred ? _ ("%s (default)") : "%s", device->name);

    fl_command_print (command, "%2u  %s\n    %s\n    %s\n", i, name, summary, device->id);
  }
  for (guint i = 0; i < list->problems->len; i++)
    fl_command_print (command, " -  %s\n", (char *) g_ptr_array_index (list->problems, i));
  for (guint i = 0; i < list->missing_cards->len; i++) {
    g_autofree char *description =
        fl_missing_card_describe (g_ptr_array_index (list->missing_cards, i));

    fl_command_print (command, " !  %s\n", description);
  }
}

int
fl_devices_command (FlCommand *command)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *details = NULL;
  JsonArray *problems;
  FlDeviceInfo *device;
  FlDeviceList *list;

  if (!fl_command_parse (command, "", 0, NULL, &error))
    return fl_command_fail (command, error);

  list = fl_command_get_devices (command);
  problems = json_array_new ();
  for (guint i = 0; i < list->problems->len; i++)
    json_array_add_string_element (problems, g_ptr_array_index (list->problems, i));
  json_object_set_array_member (command->result, "devices", fl_json_from_devices (list));
  json_object_set_array_member (command->result, "problems", problems);
  fl_command_set_missing_cards (command, list->missing_cards);
  device = fl_command_choose_device (command, &error);
  if (device == NULL)
    return fl_command_fail (command, error);

  /* Nothing was tested. */
  command->device = NULL;
  json_object_set_object_member (command->result, "device", fl_json_from_device (device));
  details = fl_device_info_to_text (device);
  if (command->device_query == NULL)
    print_devices (command, list);
  else
    fl_command_print (command, "%s", details);
  return FL_EXIT_PASS;
}

static void
print_scenario (FlCommand *command, const FlWorkload *workload)
{
  fl_command_print (command, "%-10s %s\n", workload->id, _ (workload->summary));
  if (workload->max_side > 0)
    fl_command_print (command, "    --size %ux%u\n", workload->default_size.width,
                      workload->default_size.height);
  for (guint i = 0; i < workload->n_parameters; i++) {
    const FlParameter *parameter = &workload->parameters[i];
    g_autofree char *initial = fl_parameter_format (parameter, parameter->initial);
    g_autofree char *values = fl_parameter_describe_values (parameter);

    fl_command_print (command, "    --set %s=%s  (%s)\n          %s\n", parameter->key, initial,
                      values, _ (parameter->description));
  }
}

int
fl_scenarios_command (FlCommand *command)
{
  g_autoptr (GError) error = NULL;

  if (!fl_command_parse (command, "", 0, NULL, &error))
    return fl_command_fail (command, error);

  json_object_set_array_member (command->result, "scenarios", fl_json_from_scenarios ());
  for (guint i = 0; fl_workloads[i] != NULL; i++) {
    fl_command_print (command, "%s", i > 0 ? "\n" : "");
    print_scenario (command, fl_workloads[i]);
  }
  return FL_EXIT_PASS;
}
