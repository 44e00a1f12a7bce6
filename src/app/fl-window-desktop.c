/* What the window owes the desktop: remembering itself, keeping a soak awake, and saying what it
 * is. */
#include "fl-device-name.h"
#include "fl-own-kernel.h"
#include "fl-preferences.h"
#include "fl-text.h"
#include "fl-vram.h"
#include "fl-window-private.h"

#include <glib/gi18n.h>

/* Someone who leaves any run going for this long is waiting for a fault. */
#define SOAK_SECONDS 300
/* An earlier fault is seen by whoever has just started the run. */
#define UNWATCHED_SECONDS 3

void
fl_window_recall (FlWindow *self, FlLaunchOptions *options)
{
  static const char *const bindings[][2] = { { "window-width", "default-width" },
                                             { "window-height", "default-height" },
                                             { "maximized", "maximized" } };
  g_autofree char *scenario = NULL, *view = NULL;

  if ((self->settings = fl_preferences_open ()) == NULL)
    return;
  for (guint i = 0; i < G_N_ELEMENTS (bindings); i++)
    g_settings_bind (self->settings, bindings[i][0], self, bindings[i][1],
                     G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES |
                         G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (self->settings, "inspector", self->inspector, "visible",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES |
                       G_SETTINGS_BIND_NO_SENSITIVITY);
  fl_recent_files_bind (self->settings, self->recent_menu);
  g_action_group_change_action_state (
      G_ACTION_GROUP (self), "view",
      g_variant_new_string (view = g_settings_get_string (self->settings, "view")));
  self->remembered_device = g_settings_get_string (self->settings, "device");
  if (!options->names_scenario &&
      fl_scenario_find (scenario = g_settings_get_string (self->settings, "scenario"), NULL) !=
          NULL)
    fl_config_init (&options->run.config, fl_scenario_find (scenario, NULL));
}

void
fl_window_remember (FlWindow *self)
{
  const FlScenario *scenario = fl_sidebar_get_config (self->sidebar)->scenario;

  if (self->settings == NULL)
    return;
  g_settings_set_string (self->settings, "view", fl_view_choices[self->look.view].id);
  if (scenario != &fl_own_scenario)
    g_settings_set_string (self->settings, "scenario", scenario->id);
  if (self->device != NULL && self->device->remote == NULL)
    g_settings_set_string (self->settings, "device", self->device->id);
}

static void
notify_of_fault (FlWindow *self)
{
  g_autofree char *headline = fl_totals_headline (&self->report.frame->totals);
  g_autoptr (GNotification) notification = g_notification_new (
      self->report.error != NULL ? fl_failure_title (self->report.error) : headline);
  /* Some desktops read the body as markup. */
  g_autofree char *device =
      g_strdelimit (fl_device_get_short_name (self->report.frame->device), "<>&", ' ');

  g_notification_set_body (notification, device);
  g_application_send_notification (g_application_get_default (), "fault", notification);
}

void
fl_window_tend_memtest (FlWindow *self)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (self));
  g_autoptr (GVariant) full_speed =
      g_action_group_get_action_state (G_ACTION_GROUP (self), "full-speed");
  const FlFrame *frame = self->report.frame;
  gboolean is_memtest =
      frame != NULL && (frame->memtest != NULL || g_variant_get_boolean (full_speed) ||
                        frame->totals.seconds >= SOAK_SECONDS);
  gboolean must_stay_awake = is_memtest && self->report.state == FL_SESSION_RUNNING;
  gboolean has_fault =
      frame != NULL && (frame->totals.cells_wrong > 0 || self->report.error != NULL);

  if (application == NULL)
    return;
  if (has_fault && !self->had_fault && self->report.state != FL_SESSION_IDLE &&
      frame->totals.plant == FL_PLANT_NONE && frame->totals.seconds >= UNWATCHED_SECONDS &&
      (is_memtest || !gtk_window_is_active (GTK_WINDOW (self))))
    notify_of_fault (self);
  self->had_fault = has_fault;

  if (must_stay_awake && !self->keeps_awake)
    self->inhibit_cookie =
        gtk_application_inhibit (application, GTK_WINDOW (self), GTK_APPLICATION_INHIBIT_SUSPEND,
                                 _ ("A device is being tested"));
  else if (!must_stay_awake && self->keeps_awake && self->inhibit_cookie != 0)
    gtk_application_uninhibit (application, self->inhibit_cookie);
  self->keeps_awake = must_stay_awake;
}

static char *
write_debug_information (FlWindow *self)
{
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, "Faultline %s\n%s\nGTK %u.%u.%u, libadwaita %u.%u.%u, GSK_RENDERER=%s\nOclgrind: %s\n",
      FL_VERSION, system != NULL ? system : "?", gtk_get_major_version (), gtk_get_minor_version (),
      gtk_get_micro_version (), adw_get_major_version (), adw_get_minor_version (),
      adw_get_micro_version (), g_getenv ("GSK_RENDERER"),
      self->devices != NULL && self->devices->simulator != NULL ? self->devices->simulator->driver
                                                                : "-");
  for (guint i = 0; self->devices != NULL && i < self->devices->devices->len; i++) {
    g_autofree char *details =
        fl_device_info_to_text (g_ptr_array_index (self->devices->devices, i));

    g_string_append_printf (text, "\n%s", details);
  }
  for (guint i = 0; self->devices != NULL && i < self->devices->problems->len; i++)
    g_string_append_printf (text, "\n%s\n",
                            (char *) g_ptr_array_index (self->devices->problems, i));
  return g_string_free (text, FALSE);
}

void
fl_window_show_about (FlWindow *self)
{
  g_autofree char *information = write_debug_information (self);

  adw_show_about_window (
      GTK_WINDOW (self), "application-name", "Faultline", "application-icon", FL_APPLICATION_ID,
      "version", FL_VERSION, "comments",
      _ ("Runs OpenCL work live, computes the same on the CPU, and shows where they differ."),
      "license-type", GTK_LICENSE_MIT_X11, "debug-info", information, "debug-info-filename",
      "faultline-debug.txt", "translator-credits", _ ("translator-credits"), NULL);
}
