#include "fl-device-chooser.h"

#include "fl-card-advice.h"
#include "fl-device-name.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlDeviceChooser {
  AdwBin parent_instance;

  FlDevices *devices;

  GtkMenuButton *button;
  GtkImage *icon;
  GtkLabel *name_label;
  GtkListBox *list;
  GtkListBox *missing_list;
  GtkLabel *problems_label;
};

G_DEFINE_FINAL_TYPE (FlDeviceChooser, fl_device_chooser, ADW_TYPE_BIN)

static const char *
icon_for (const FlDeviceInfo *device)
{
  return device != NULL && device->type == FL_DEVICE_GPU ? "fl-gpu-symbolic" : "fl-cpu-symbolic";
}

static gboolean
to_opacity (GBinding *binding, const GValue *is_selected, GValue *opacity, gpointer unused)
{
  g_value_set_double (opacity, g_value_get_boolean (is_selected) ? 1 : 0);
  return TRUE;
}

static GtkWidget *
make_row (gpointer item, gpointer unused)
{
  const FlDeviceInfo *device = fl_device_item_get_info (item);
  g_autofree char *summary = fl_device_info_summarise (device);
  g_autofree char *name = fl_device_get_short_name (device);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (summary, -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                    "tooltip-text", device->name, "activatable", TRUE, NULL);
  GtkWidget *tick = gtk_image_new_from_icon_name ("object-select-symbolic");

  g_object_bind_property_full (item, "selected", tick, "opacity", G_BINDING_SYNC_CREATE, to_opacity,
                               NULL, NULL, NULL);
  adw_action_row_add_prefix (row, gtk_image_new_from_icon_name (icon_for (device)));
  adw_action_row_add_suffix (row, tick);
  return GTK_WIDGET (row);
}

static GtkWidget *
make_missing_row (const FlMissingCard *card)
{
  g_autofree char *title = g_markup_escape_text (card->name, -1);
  g_autofree char *subtitle =
      g_markup_printf_escaped ("%s%s%s", card->remote != NULL ? card->remote : "",
                               card->remote != NULL ? " · " : "", _ ("No OpenCL driver"));
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                    "title-lines", 1, "activatable", TRUE, NULL);
  GtkWidget *warning = gtk_image_new_from_icon_name ("dialog-warning-symbolic");

  gtk_widget_add_css_class (warning, "warning");
  adw_action_row_add_prefix (row, gtk_image_new_from_icon_name ("fl-gpu-symbolic"));
  adw_action_row_add_suffix (row, warning);
  return GTK_WIDGET (row);
}

static void
show_missing_cards (FlDeviceChooser *self)
{
  GPtrArray *cards = fl_devices_get_list (self->devices)->missing_cards;

  fl_list_box_empty (self->missing_list);
  for (guint i = 0; i < cards->len; i++)
    gtk_list_box_append (self->missing_list, make_missing_row (g_ptr_array_index (cards, i)));
  gtk_widget_set_visible (GTK_WIDGET (self->missing_list), cards->len > 0);
}

static void
show_selected (FlDeviceChooser *self)
{
  FlDeviceItem *item = fl_devices_get_selected (self->devices);
  const FlDeviceInfo *device = item != NULL ? fl_device_item_get_info (item) : NULL;
  g_autofree char *name = device != NULL ? fl_device_get_short_name (device) : NULL;

  gtk_label_set_label (self->name_label, name != NULL ? name : _ ("No Device"));
  gtk_image_set_from_icon_name (self->icon, icon_for (device));
}

void
fl_device_chooser_set_devices (FlDeviceChooser *self, FlDevices *devices)
{
  self->devices = g_object_ref (devices);
  gtk_list_box_bind_model (self->list, fl_devices_get_items (devices), make_row, NULL, NULL);
  g_object_bind_property (devices, "listed", self->button, "sensitive", G_BINDING_SYNC_CREATE);
  g_object_bind_property (devices, "problems", self->problems_label, "label",
                          G_BINDING_SYNC_CREATE);
  fl_widget_show_while_text (self->problems_label, devices, "problems");
  fl_connect (devices, "notify::selected", show_selected, self);
  fl_connect (devices, "found", show_missing_cards, self);
}

static void
close_popover (FlDeviceChooser *self)
{
  gtk_menu_button_popdown (self->button);
}

static void
on_row_activated (FlDeviceChooser *self, GtkListBoxRow *row)
{
  close_popover (self);
  fl_devices_choose (self->devices, gtk_list_box_row_get_index (row));
}

static void
on_missing_activated (FlDeviceChooser *self, GtkListBoxRow *row)
{
  GPtrArray *cards = fl_devices_get_list (self->devices)->missing_cards;
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();

  g_ptr_array_add (chosen, g_ptr_array_index (cards, gtk_list_box_row_get_index (row)));
  close_popover (self);
  fl_card_advice_present (GTK_WIDGET (self), chosen);
}

static void
fl_device_chooser_dispose (GObject *object)
{
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_DEVICE_CHOOSER);
  g_clear_object (&FL_DEVICE_CHOOSER (object)->devices);

  G_OBJECT_CLASS (fl_device_chooser_parent_class)->dispose (object);
}

static void
fl_device_chooser_class_init (FlDeviceChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_device_chooser_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-device-chooser"));
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, button);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, icon);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, name_label);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, list);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, missing_list);
  gtk_widget_class_bind_template_child (widget_class, FlDeviceChooser, problems_label);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_missing_activated);
  gtk_widget_class_bind_template_callback (widget_class, close_popover);
}

static void
fl_device_chooser_init (FlDeviceChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
