#include "fl-file-drop.h"

static gboolean
on_drop (GtkDropTarget *target, const GValue *value, double x, double y, gpointer data)
{
  GtkWidget *widget = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (target));
  g_autofree char *path = g_file_get_path (g_value_get_object (value));
  FlFileDropFunc take = (FlFileDropFunc) data;

  if (path == NULL)
    return FALSE;
  if (take != NULL && take (widget, path))
    return TRUE;
  return gtk_widget_activate_action (widget, "win.open-path", "^ay", path);
}

void
fl_widget_accept_files (GtkWidget *widget, FlFileDropFunc take)
{
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_FILE, GDK_ACTION_COPY);

  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect (target, "drop", G_CALLBACK (on_drop), (gpointer) take);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (target));
}
