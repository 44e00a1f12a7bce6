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

static gboolean
accepts_only_text (GtkDropTarget *target, GdkDrop *drop)
{
  GdkContentFormats *offered = gdk_content_formats_ref (gdk_drop_get_formats (drop));
  g_autoptr (GdkContentFormats) formats = gdk_content_formats_union_deserialize_gtypes (offered);

  return gdk_content_formats_contain_gtype (formats, G_TYPE_STRING) &&
         !gdk_content_formats_contain_gtype (formats, G_TYPE_FILE);
}

void
fl_text_view_refuse_files (GtkTextView *view)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (view));

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++) {
    g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

    if (GTK_IS_DROP_TARGET (controller))
      g_signal_connect (controller, "accept", G_CALLBACK (accepts_only_text), NULL);
  }
}
