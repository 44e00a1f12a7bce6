#include "fl-startup.h"

#include "fl-preferences.h"
#include "fl-workloads.h"

#define SETTINGS_KEY "settings"

static void
remember (FlWorkspace *workspace)
{
  fl_preferences_remember (g_object_get_data (G_OBJECT (workspace), SETTINGS_KEY), workspace);
}

static void
restore_view_and_follow (GSettings *settings, FlWorkspace *workspace, FlRunControl *control)
{
  FlDisplayOptions *display_options = fl_workspace_get_display_options (workspace);
  g_autofree char *view = g_settings_get_string (settings, "view");

  g_object_set (display_options, "view", view, NULL);
  g_object_set_data_full (G_OBJECT (workspace), SETTINGS_KEY, g_object_ref (settings),
                          g_object_unref);
  g_signal_connect_object (display_options, "notify::view", G_CALLBACK (remember), workspace,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (control, "restarting", G_CALLBACK (remember), workspace,
                           G_CONNECT_SWAPPED);
}

static FlConfig
choose_config (const FlStartupOptions *options, GSettings *settings)
{
  FlConfig config = options->run.config;
  g_autoptr (GError) error = NULL;
  g_autofree char *id = NULL;
  const FlWorkload *last;

  if (options->names_scenario || settings == NULL)
    return config;
  id = g_settings_get_string (settings, "scenario");
  last = fl_workload_find (id, &error);
  if (last != NULL)
    fl_config_init (&config, last);
  else
    g_debug ("Ignoring the remembered scenario: %s", error->message);
  return config;
}

void
fl_startup_apply (const FlStartupOptions *options, GSettings *settings, FlWorkspace *workspace,
                  FlRunControl *control)
{
  FlDevices *devices = fl_workspace_get_devices (workspace);
  FlConfig config = choose_config (options, settings);
  g_autofree char *last_device = NULL;

  if (settings != NULL) {
    restore_view_and_follow (settings, workspace, control);
    last_device = g_settings_get_string (settings, "device");
  }
  fl_devices_set_remote (devices, options->remote);
  fl_devices_prefer (devices, options->device_query, last_device);
  g_object_set (fl_workspace_get_run (workspace), "full-speed", options->full_speed, NULL);

  /* Only the command line can ask for a stress test. One that is merely remembered waits. */
  if (options->run.config.workload->is_stress_test)
    fl_run_control_allow_stress_test (control);
  fl_run_control_set_waits_for_user (control, options->after_unclean_exit);

  if (options->trace_path != NULL) {
    fl_workspace_set_shows_program (workspace, TRUE);
    fl_trace_state_open (fl_workspace_get_trace (workspace), options->trace_path);
  }
  if (options->trace_path != NULL && settings != NULL)
    fl_preferences_add_recent_file (settings, options->trace_path);
  if (options->path != NULL)
    fl_run_control_open (control, options->path, NULL, options->settings);
  if (options->path != NULL && settings != NULL)
    fl_preferences_add_recent_file (settings, options->path);
  fl_scenario_list_select (fl_workspace_get_scenarios (workspace), &config, options->run.plant);
  fl_run_control_find_devices (control);
}
