#include "fl-device-window.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

/* A longer value goes under its label, not beside it. */
#define MAX_CHARACTERS_BESIDE 40

struct _FlDeviceWindow {
  AdwWindow parent_instance;

  char *text;

  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (FlDeviceWindow, fl_device_window, ADW_TYPE_WINDOW)

static GtkWidget *
make_row (const char *label, const char *value)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", label, NULL);
  g_autofree char *markup = g_markup_escape_text (value, -1);

  if (g_utf8_strlen (value, -1) > MAX_CHARACTERS_BESIDE)
    adw_action_row_set_subtitle (row, markup);
  else
    adw_action_row_add_suffix (row, g_object_new (GTK_TYPE_LABEL, "label", value, "css-classes",
                                                  (const char *[]){ "dim-label", NULL }, NULL));
  return GTK_WIDGET (row);
}

void
fl_device_window_present (GtkWindow *parent, const FlDeviceInfo *device)
{
  FlDeviceWindow *self = g_object_new (FL_TYPE_DEVICE_WINDOW, "transient-for", parent, NULL);
  g_auto (GStrv) details = fl_device_info_list_details (device);

  self->text = fl_device_info_to_text (device);
  for (guint i = 0; details[i] != NULL; i += 2)
    gtk_list_box_append (self->list, make_row (details[i], details[i + 1]));
  gtk_window_present (GTK_WINDOW (self));
}

static void
on_copy_clicked (FlDeviceWindow *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->text);
  fl_toast (GTK_WIDGET (self->list), _ ("Details copied"));
}

static void
fl_device_window_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_DEVICE_WINDOW);
  g_clear_pointer (&FL_DEVICE_WINDOW (object)->text, g_free);

  G_OBJECT_CLASS (fl_device_window_parent_class)->dispose (object);
}

static void
fl_device_window_class_init (FlDeviceWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_device_window_dispose;

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-device-window"));
  gtk_widget_class_bind_template_child (widget_class, FlDeviceWindow, list);
  gtk_widget_class_bind_template_callback (widget_class, on_copy_clicked);
}

static void
fl_device_window_init (FlDeviceWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
