#include "fl-about.h"

#include <adwaita.h>
#include <glib/gi18n.h>

static void
append_devices (GString *text, const FlDeviceList *list)
{
  for (guint i = 0; i < list->devices->len; i++) {
    g_autofree char *details = fl_device_info_to_text (g_ptr_array_index (list->devices, i));

    g_string_append_printf (text, "\n%s", details);
  }
  for (guint i = 0; i < list->problems->len; i++)
    g_string_append_printf (text, "\n%s\n", (char *) g_ptr_array_index (list->problems, i));
}

static char *
write_debug_information (const FlDeviceList *list)
{
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  gboolean has_oclgrind = list != NULL && list->simulator != NULL;
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "Faultline %s\n%s\n", FL_VERSION, system != NULL ? system : "?");
  g_string_append_printf (text, "GTK %u.%u.%u, ", gtk_get_major_version (),
                          gtk_get_minor_version (), gtk_get_micro_version ());
  g_string_append_printf (text, "libadwaita %u.%u.%u, ", adw_get_major_version (),
                          adw_get_minor_version (), adw_get_micro_version ());
  g_string_append_printf (text, "GSK_RENDERER=%s\n", g_getenv ("GSK_RENDERER"));
  g_string_append_printf (text, "Oclgrind: %s\n", has_oclgrind ? list->simulator->driver : "-");
  if (list != NULL)
    append_devices (text, list);
  return g_string_free (text, FALSE);
}

void
fl_about_present (GtkWindow *parent, const FlDeviceList *devices)
{
  g_autofree char *information = write_debug_information (devices);

  adw_show_about_window (
      parent, "application-name", "Faultline", "application-icon", FL_APPLICATION_ID, "version",
      FL_VERSION, "comments",
      _ ("Runs OpenCL work live, computes the same on the CPU, and shows where they differ."),
      "license-type", GTK_LICENSE_MIT_X11, "debug-info", information, "debug-info-filename",
      "faultline-debug.txt", "translator-credits", _ ("translator-credits"), NULL);
}
