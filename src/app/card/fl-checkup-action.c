#include "fl-checkup-action.h"

#include "fl-checkup-files.h"
#include "fl-checkup-window.h"
#include "fl-preferences.h"

#define DATA_KEY "checkup-action"

struct _FlCheckupAction {
  FlActionScope *scope;
  FlCheckupWindow *dialog; /* NULL until it is first needed. */
  gboolean resumes_run;
};

static void
on_starting (FlCheckupAction *self)
{
  fl_run_control_stop (self->scope->control);
  self->resumes_run = TRUE;
}

static void
on_result_opened (FlCheckupAction *self, const FlCheckupResult *result)
{
  self->resumes_run = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->dialog), FALSE);
  fl_workspace_set_shows_program (self->scope->workspace, FALSE);
  fl_run_control_open_checkup_result (self->scope->control, result);
}

static void
on_hidden (FlCheckupAction *self)
{
  if (self->resumes_run)
    fl_run_control_restart (self->scope->control);
  self->resumes_run = FALSE;
}

static FlCheckupWindow *
get_dialog (FlCheckupAction *self)
{
  if (self->dialog != NULL)
    return self->dialog;
  self->dialog = fl_checkup_window_new (self->scope->window, self->scope->workspace);
  g_signal_connect_swapped (self->dialog, "starting", G_CALLBACK (on_starting), self);
  g_signal_connect_swapped (self->dialog, "opened", G_CALLBACK (on_result_opened), self);
  g_signal_connect_swapped (self->dialog, "hide", G_CALLBACK (on_hidden), self);
  return self->dialog;
}

static void
on_checkup (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (GTK_WINDOW (get_dialog (self)));
}

static void
on_open_checkup (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlCheckupAction *self = data;
  const char *path = g_variant_get_bytestring (parameter);

  fl_checkup_window_open_file (get_dialog (self), path);
  if (self->scope->settings != NULL)
    fl_preferences_add_recent_file (self->scope->settings, path);
}

static gboolean
on_close_request (FlCheckupAction *self)
{
  if (self->dialog == NULL || fl_checkup_window_may_close (self->dialog, self->scope->window))
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* Of several, the newest is shown, and the others are under Past Results. */
static void
show_news (GtkWindow *window, gpointer data, const GError *error)
{
  FlCheckupAction *self = g_object_get_data (G_OBJECT (window), DATA_KEY);
  GPtrArray *entries = data;

  for (guint i = 0; i < entries->len; i++) {
    const FlCheckupEntry *entry = g_ptr_array_index (entries, i);

    if (entry->is_news) {
      fl_checkup_window_open_stored (get_dialog (self), entry->id);
      return;
    }
  }
}

FlCheckupAction *
fl_checkup_action_new (FlActionScope *scope)
{
  static const GActionEntry entries[] = {
    { "checkup", on_checkup },
    { "open-checkup", on_open_checkup, "ay" },
  };
  FlCheckupAction *self = g_new (FlCheckupAction, 1);

  *self = (FlCheckupAction){ .scope = scope };
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);
  g_signal_connect_swapped (scope->window, "close-request", G_CALLBACK (on_close_request), self);
  g_object_set_data (G_OBJECT (scope->window), DATA_KEY, self);
  fl_checkup_files_list (scope->window, show_news);
  return self;
}

void
fl_checkup_action_free (FlCheckupAction *self)
{
  g_signal_handlers_disconnect_by_data (self->scope->window, self);
  g_object_set_data (G_OBJECT (self->scope->window), DATA_KEY, NULL);
  if (self->dialog != NULL) {
    g_signal_handlers_disconnect_by_data (self->dialog, self);
    gtk_window_destroy (GTK_WINDOW (self->dialog));
  }
  g_free (self);
}
