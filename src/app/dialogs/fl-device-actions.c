#include "fl-device-actions.h"

#include "fl-device-window.h"
#include "fl-ssh.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

static char *
dup_destination (AdwMessageDialog *dialog)
{
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));

  return g_strstrip (g_strdup (gtk_editable_get_text (entry)));
}

static void
on_destination_changed (AdwMessageDialog *dialog)
{
  g_autofree char *destination = dup_destination (dialog);

  adw_message_dialog_set_response_enabled (dialog, "connect",
                                           fl_ssh_check_destination (destination, NULL));
}

static void
on_connect_answer (FlActionScope *scope, const char *response, AdwMessageDialog *dialog)
{
  FlDevices *devices = fl_workspace_get_devices (scope->workspace);
  g_autofree char *destination = NULL;

  if (g_str_equal (response, "cancel") || fl_devices_is_searching (devices))
    return;
  if (g_str_equal (response, "connect"))
    destination = dup_destination (dialog);
  fl_devices_set_remote (devices, destination);
  fl_run_control_find_devices (scope->control);
}

static void
on_connect (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;
  const char *remote = fl_devices_get_remote (fl_workspace_get_devices (scope->workspace));
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (FL_UI_RESOURCE ("fl-connect-dialog"));
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (gtk_builder_get_object (builder, "dialog"));
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));

  if (remote != NULL)
    adw_message_dialog_add_response (dialog, "disconnect", _ ("_Disconnect"));
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (on_destination_changed), dialog);
  gtk_editable_set_text (entry, remote != NULL ? remote : "");
  fl_action_scope_connect (scope, dialog, "response", G_CALLBACK (on_connect_answer), scope);
  gtk_window_set_transient_for (GTK_WINDOW (dialog), scope->window);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (GTK_WIDGET (entry));
}

static void
on_find_devices (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;

  fl_run_control_find_devices (scope->control);
}

static void
on_device_details (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;

  fl_device_window_present (scope->window,
                            fl_devices_get_device (fl_workspace_get_devices (scope->workspace)));
}

void
fl_device_actions_add (FlActionScope *scope)
{
  static const GActionEntry entries[] = {
    { "connect", on_connect },
    { "find-devices", on_find_devices },
    { "device-details", on_device_details },
  };
  FlDevices *devices = fl_workspace_get_devices (scope->workspace);

  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), scope);
  fl_action_scope_enable_unless (scope, "connect", devices, "searching");
  fl_action_scope_enable_unless (scope, "find-devices", devices, "searching");
  fl_action_scope_enable_if (scope, "device-details", devices, "ready");
}
