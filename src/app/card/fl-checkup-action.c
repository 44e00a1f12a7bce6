#include "fl-checkup-action.h"

#include "fl-checkup-window.h"

struct _FlCheckupAction {
  FlActionScope *scope;
  FlCheckupWindow *dialog; /* Kept while hidden, so that one result after another can be opened. */
  gboolean resumes_run;
};

static void
destroy_dialog (FlCheckupAction *self)
{
  if (self->dialog != NULL)
    gtk_window_destroy (GTK_WINDOW (g_steal_pointer (&self->dialog)));
}

static void
on_result_opened (FlCheckupAction *self, const FlCheckupResult *result)
{
  self->resumes_run = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->dialog), FALSE);
  fl_run_control_open_checkup_result (self->scope->control, result);
}

static gboolean
on_close_request (FlCheckupAction *self)
{
  if (self->resumes_run)
    fl_run_control_restart (self->scope->control);
  return GDK_EVENT_PROPAGATE;
}

static void
on_checkup (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlCheckupAction *self = data;
  FlWorkspace *workspace = self->scope->workspace;
  FlDevices *devices = fl_workspace_get_devices (workspace);
  FlDeviceInfo *device = fl_devices_get_device (devices);

  if (self->dialog != NULL && !fl_checkup_window_includes (self->dialog, device))
    destroy_dialog (self);

  fl_run_control_stop (self->scope->control);
  self->resumes_run = TRUE;
  if (self->dialog == NULL) {
    self->dialog = fl_checkup_window_new (self->scope->window, fl_devices_get_list (devices),
                                          device, fl_workspace_get_timeout_seconds (workspace));
    g_signal_connect_swapped (self->dialog, "opened", G_CALLBACK (on_result_opened), self);
    g_signal_connect_swapped (self->dialog, "close-request", G_CALLBACK (on_close_request), self);
  }
  gtk_window_present (GTK_WINDOW (self->dialog));
}

FlCheckupAction *
fl_checkup_action_new (FlActionScope *scope)
{
  static const GActionEntry entry = { "checkup", on_checkup };
  FlCheckupAction *self = g_new (FlCheckupAction, 1);

  *self = (FlCheckupAction){ .scope = scope };
  fl_action_scope_add (scope, &entry, 1, self);
  fl_action_scope_enable_if (scope, "checkup", fl_workspace_get_devices (scope->workspace),
                             "ready");
  return self;
}

void
fl_checkup_action_free (FlCheckupAction *self)
{
  destroy_dialog (self);
  g_free (self);
}
