#include "fl-preferences.h"

#include "fl-host.h"
#include "fl-widgets.h"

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

static void
list_recent_files (GSettings *settings, const char *key, GMenu *menu)
{
  g_auto (GStrv) uris = g_settings_get_strv (settings, key);

  g_menu_remove_all (menu);
  for (guint i = 0; uris[i] != NULL; i++) {
    g_autofree char *path = g_filename_from_uri (uris[i], NULL, NULL);
    g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL, *parent = NULL,
                    *base = NULL, *name = NULL, *label = NULL;
    g_autoptr (GMenuItem) item = NULL;

    if (path == NULL)
      continue;
    /* With its folder, since so many are called kernel.cl. */
    name = g_build_filename (parent = g_filename_display_basename (folder),
                             base = g_filename_display_basename (path), NULL);
    item = g_menu_item_new (label = fl_escape_mnemonics (name), NULL);
    g_menu_item_set_action_and_target_value (item, "win.open-path",
                                             g_variant_new_bytestring (path));
    g_menu_append_item (menu, item);
  }
}

void
fl_recent_files_bind (GSettings *settings, GMenu *menu)
{
  g_signal_connect_object (settings, "changed::recent-files", G_CALLBACK (list_recent_files), menu,
                           0);
  list_recent_files (settings, "recent-files", menu);
}

void
fl_recent_files_add (GSettings *settings, const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, NULL),
                  *uri = g_filename_to_uri (whole, NULL, NULL);
  g_auto (GStrv) before = g_settings_get_strv (settings, "recent-files");
  const char *after[MAX_RECENT_FILES + 1] = { uri };

  for (guint i = 0, count = 1; before[i] != NULL && count < MAX_RECENT_FILES; i++)
    if (g_strcmp0 (before[i], uri) != 0)
      after[count++] = before[i];
  g_settings_set_strv (settings, "recent-files", after);
}
