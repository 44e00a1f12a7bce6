#include "fl-device-chooser.h"

#include "fl-device-name.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlDeviceChooser {
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkImage *icon;
  GtkLabel *name_label;
  GtkListBox *list;
  GtkLabel *problems_label;
};

G_DEFINE_FINAL_TYPE (FlDeviceChooser, fl_device_chooser, ADW_TYPE_BIN)

static guint chosen_signal;

static const char *
icon_for (const FlDeviceInfo *device)
{
  return device != NULL && device->type == FL_DEVICE_GPU ? "fl-gpu-symbolic" : "fl-cpu-symbolic";
}

static GtkWidget *
make_row (const FlDeviceInfo *device, gboolean is_current)
{
  g_autofree char *summary = fl_device_info_summarise (device);
  g_autofree char *name = fl_device_get_short_name (device);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (summary, -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                    "tooltip-text", device->name, "activatable", TRUE, NULL);
  GtkWidget *tick = gtk_image_new_from_icon_name ("object-select-symbolic");

  gtk_widget_set_opacity (tick, is_current);
  adw_action_row_add_prefix (row, gtk_image_new_from_icon_name (icon_for (device)));
  adw_action_row_add_suffix (row, tick);
  return GTK_WIDGET (row);
}

void
fl_device_chooser_show (FlDeviceChooser *self, const FlDeviceList *list,
                        const FlDeviceInfo *current)
{
  g_autoptr (GString) problems = g_string_new (NULL);
  g_autofree char *name = current != NULL ? fl_device_get_short_name (current) : NULL;

  gtk_label_set_label (self->name_label, name != NULL ? name : _ ("No Device"));
  gtk_image_set_from_icon_name (self->icon, icon_for (current));
  gtk_widget_set_sensitive (GTK_WIDGET (self->button), TRUE);

  fl_list_box_empty (self->list);
  for (guint i = 0; i < list->devices->len; i++) {
    FlDeviceInfo *device = g_ptr_array_index (list->devices, i);

    gtk_list_box_append (self->list, make_row (device, current != NULL && device == current));
  }
  for (guint i = 0; i < list->problems->len; i++)
    g_string_append_printf (problems, "%s%s", i > 0 ? "\n" : "",
                            (char *) g_ptr_array_index (list->problems, i));
  gtk_label_set_label (self->problems_label, problems->str);
  gtk_widget_set_visible (GTK_WIDGET (self->problems_label), problems->len > 0);
}

static void
close_popover (FlDeviceChooser *self)
{
  gtk_menu_button_popdown (self->button);
}

static void
on_row_activated (FlDeviceChooser *self, GtkListBoxRow *row)
{
  /* The handler replaces the rows, and the list goes on to use this one. */
  g_autoptr (GtkListBoxRow) kept = g_object_ref (row);

  close_popover (self);
  g_signal_emit (self, chosen_signal, 0, gtk_list_box_row_get_index (kept));
}

static void
fl_device_chooser_dispose (GObject *object)
{
  /* Otherwise the template would free the bin's own child behind its back. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_DEVICE_CHOOSER);

  G_OBJECT_CLASS (fl_device_chooser_parent_class)->dispose (object);
}

static void
fl_device_chooser_class_init (FlDeviceChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_device_chooser_dispose;

  chosen_signal = g_signal_new ("chosen", FL_TYPE_DEVICE_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-device-chooser"));
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, button);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, icon);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, name_label);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, list);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, problems_label);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, close_popover);
}

static void
fl_device_chooser_init (FlDeviceChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
