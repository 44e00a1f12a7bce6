#include "fl-quit.h"

#include <adwaita.h>

#define QUIT_KEY "<Control>q"

/* An open question is answered as Escape would answer it, so that closing can ask its own. */
static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autolist (GtkWindow) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link != NULL; link = link->next)
    g_object_ref (link->data);
  for (GList *link = windows; link != NULL; link = link->next)
    if (ADW_IS_MESSAGE_DIALOG (link->data))
      gtk_window_close (link->data);
  for (GList *link = windows; link != NULL; link = link->next)
    if (GTK_IS_APPLICATION_WINDOW (link->data))
      gtk_window_close (link->data);
}

static gboolean
on_quit_key (GtkWidget *window, GVariant *arguments, gpointer application)
{
  g_action_group_activate_action (application, "quit", NULL);
  return GDK_EVENT_STOP;
}

/* A dialog outlives its parent while an event or a task holds it, and GTK 4.8 would then use the
 * parent after freeing it. */
static void
leave_parent (GtkWindow *window)
{
  gtk_window_set_transient_for (window, NULL);
}

/* The application's shortcuts reach only its main window. This reaches every dialog, also those
 * that GTK and libadwaita make. */
static void
on_windows_changed (GListModel *windows, guint position, guint removed, guint added,
                    gpointer application)
{
  for (guint i = position; i < position + added; i++) {
    g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i);
    GtkEventController *controller = gtk_shortcut_controller_new ();

    gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (QUIT_KEY),
                          gtk_callback_action_new (on_quit_key, application, NULL)));
    gtk_widget_add_controller (window, controller);
    g_signal_connect (window, "unrealize", G_CALLBACK (leave_parent), NULL);
  }
}

void
fl_quit_set_up (GtkApplication *application)
{
  static const GActionEntry entries[] = { { "quit", on_quit } };

  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries),
                                   application);
  gtk_application_set_accels_for_action (application, "app.quit",
                                         (const char *[]){ QUIT_KEY, NULL });
  g_signal_connect_object (gtk_window_get_toplevels (), "items-changed",
                           G_CALLBACK (on_windows_changed), application, G_CONNECT_DEFAULT);
}
