#include "fl-preferences.h"

#include "fl-host.h"

#define SCHEMA_ID "org.faultline.Faultline"
#define MAX_RECENT_FILES 6

/* A prefix or a build tree need not be among the system's data folders. */
GSettings *
fl_preferences_open (void)
{
  static const char *const places[] = { "../data", "../share/glib-2.0/schemas" };
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchema) schema = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (places) && schema == NULL; i++) {
    g_autofree char *folder = fl_host_find_beside_program (places[i]);
    g_autoptr (GSettingsSchemaSource) source =
        g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);

    schema = source != NULL ? g_settings_schema_source_lookup (source, SCHEMA_ID, FALSE) : NULL;
  }
  if (schema == NULL && system != NULL)
    schema = g_settings_schema_source_lookup (system, SCHEMA_ID, TRUE);
  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
}

void
fl_preferences_remember (GSettings *settings, FlWorkspace *workspace)
{
  const FlDeviceInfo *device = fl_devices_get_device (fl_workspace_get_devices (workspace));
  const FlWorkload *workload =
      fl_scenario_list_get_workload (fl_workspace_get_scenarios (workspace));
  FlView view = fl_display_options_get_look (fl_workspace_get_display_options (workspace))->view;

  if (device == NULL)
    return;
  g_settings_set_string (settings, "view", fl_view_choices[view].id);
  if (!workload->takes_draft)
    g_settings_set_string (settings, "scenario", workload->id);
  if (device->remote == NULL)
    g_settings_set_string (settings, "device", device->id);
}

void
fl_preferences_add_recent_file (GSettings *settings, const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, NULL);
  g_autofree char *uri = g_filename_to_uri (whole, NULL, NULL);
  g_auto (GStrv) before = g_settings_get_strv (settings, "recent-files");
  const char *after[MAX_RECENT_FILES + 1] = { uri };

  for (guint i = 0, count = 1; before[i] != NULL && count < MAX_RECENT_FILES; i++)
    if (g_strcmp0 (before[i], uri) != 0)
      after[count++] = before[i];
  g_settings_set_strv (settings, "recent-files", after);
}
