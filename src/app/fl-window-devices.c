/* Finding devices, here and on another machine, and changing to one. */
#include "fl-ssh.h"
#include "fl-text.h"
#include "fl-widgets.h"
#include "fl-window-private.h"

#include <glib/gi18n.h>

typedef struct {
  char *remote;
  double timeout_seconds;
} Search;

void
fl_window_use_device (FlWindow *self, FlDeviceInfo *device)
{
  if (device != self->device)
    fl_sidebar_clear_statuses (self->sidebar);
  /* The first device is the one that the command line meant. */
  self->vram_allowed &= self->device == NULL || device == self->device;
  self->device = device;
  if (device != NULL) {
    g_free (self->device_query);
    self->device_query = g_strdup (device->id);
  }
  fl_document_set_device (self->document, self->devices, device, self->timeout_seconds);
  fl_device_chooser_show (self->device_chooser, self->devices, device);
  fl_window_update_actions (self);
}

void
fl_window_choose_device (FlWindow *self, guint index)
{
  FlDeviceInfo *device = g_ptr_array_index (self->devices->devices, index);

  if (device == self->device || self->probing != NULL)
    return;
  fl_window_use_device (self, device);
  fl_window_restart (self);
}

static void
on_devices_found (GObject *source, GAsyncResult *result, gpointer data)
{
  FlDeviceList *devices = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *explanation = NULL;
  FlWindow *self = data;

  if (devices == NULL)
    return; /* The window is gone. */
  g_clear_object (&self->probing);
  g_clear_pointer (&self->devices, fl_device_list_unref);
  self->devices = devices;
  if (self->device_query == NULL && self->remote == NULL &&
      fl_device_list_choose (devices, self->remembered_device, NULL) != NULL)
    self->device_query = g_strdup (self->remembered_device);
  fl_window_use_device (self, devices->remote_error == NULL
                                  ? fl_device_list_choose (devices, self->device_query, &error)
                                  : NULL);

  /* A report is on show whatever the devices are. */
  if (fl_window_get_report (self) != NULL) {
    fl_window_restart (self);
    return;
  }
  if (devices->remote_error != NULL)
    fl_window_show_notice (self, "network-offline-symbolic", _ ("Could Not Connect"),
                           devices->remote_error->message, _ ("Connect to a Machine…"),
                           "win.connect");
  else if (devices->devices->len == 0)
    fl_window_show_notice (self, "fl-gpu-symbolic", _ ("No OpenCL Device"),
                           explanation = fl_device_list_explain_empty (devices), _ ("Look Again"),
                           "win.find-devices");
  else if (error != NULL)
    fl_window_show_notice (self, "fl-gpu-symbolic", _ ("Choose a Device"), error->message,
                           _ ("Look Again"), "win.find-devices");
  else if (self->must_ask_to_start)
    fl_window_show_notice (
        self, "dialog-warning-symbolic", _ ("Faultline Did Not Close Cleanly"),
        _ ("Nothing has been started, in case the last run caused that. Check the device "
           "and the scenario first."),
        _ ("Start"), "win.restart");
  else
    fl_window_restart (self);
}

static void
search_free (gpointer data)
{
  g_free (((Search *) data)->remote);
  g_free (data);
}

static void
probe_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Search *search = data;

  g_task_return_pointer (
      task, fl_device_list_probe (search->remote, search->timeout_seconds, cancellable),
      (GDestroyNotify) fl_device_list_unref);
}

void
fl_window_find_devices (FlWindow *self)
{
  g_autoptr (GTask) task = NULL;

  self->probing = g_cancellable_new ();
  self->vram_allowed &= self->devices == NULL;
  self->device = NULL;
  fl_window_stop (self);
  fl_window_show_busy (self, self->remote != NULL ? _ ("Connecting…")
                                                  : _ ("Looking for OpenCL devices…"));

  task = g_task_new (NULL, self->probing, on_devices_found, self);
  g_task_set_task_data (
      task,
      g_memdup2 (&(Search){ g_strdup (self->remote), self->timeout_seconds }, sizeof (Search)),
      search_free);
  g_task_run_in_thread (task, probe_in_thread);
}

static void
on_destination_changed (GtkEditable *entry, AdwMessageDialog *dialog)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  adw_message_dialog_set_response_enabled (dialog, "connect",
                                           fl_ssh_check_destination (text, NULL));
}

static void
on_connect_answer (FlWindow *self, const char *response, AdwMessageDialog *dialog)
{
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));

  if (g_str_equal (response, "cancel") || self->probing != NULL)
    return;
  fl_text_take (&self->remote, g_str_equal (response, "connect")
                                   ? g_strstrip (g_strdup (gtk_editable_get_text (entry)))
                                   : NULL);
  g_clear_pointer (&self->device_query, g_free);
  fl_window_find_devices (self);
}

void
fl_window_ask_for_remote (FlWindow *self)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (FL_UI_RESOURCE ("fl-connect-dialog"));
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (gtk_builder_get_object (builder, "dialog"));
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));

  if (self->remote != NULL)
    adw_message_dialog_add_response (dialog, "disconnect", _ ("_Disconnect"));
  g_signal_connect (entry, "changed", G_CALLBACK (on_destination_changed), dialog);
  gtk_editable_set_text (entry, self->remote != NULL ? self->remote : "");
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_connect_answer), self,
                           G_CONNECT_SWAPPED);
  gtk_window_set_transient_for (GTK_WINDOW (dialog), GTK_WINDOW (self));
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (GTK_WIDGET (entry));
}
