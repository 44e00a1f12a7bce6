#include "fl-checkup-setup.h"

#include "fl-device-name.h"
#include "fl-properties.h"
#include "fl-sensor-monitor.h"
#include "fl-temperature-limit.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define MINUTE_SECONDS 60
#define QUARTER_SECONDS (15 * 60)
#define NIGHT_SECONDS (8 * 3600)

#define POLL_MS 500
/* A card's sensors may take this long to answer for the first time. */
#define FIRST_READING_POLLS 6

struct _FlCheckupSetup {
  AdwBin parent_instance;

  FlDevices *devices;
  FlDeviceList *list; /* That the device row shows; or NULL. */
  FlSensorMonitor *monitor;
  guint timer;
  guint polls;

  GtkWidget *emblem;
  AdwComboRow *device_row;
  AdwActionRow *length_row;
  GtkToggleButton *quarter_button;
  GtkToggleButton *night_button;
  AdwActionRow *limit_row;
  GtkSpinButton *limit_button;
  GtkWidget *device_note;
  GtkLabel *device_note_label;
  GtkWidget *start_button;
};

G_DEFINE_FINAL_TYPE (FlCheckupSetup, fl_checkup_setup, ADW_TYPE_BIN)

static guint start_signal;

static guint
count_devices (FlCheckupSetup *self)
{
  return self->list != NULL ? self->list->devices->len : 0;
}

/* NULL for all of them, or if there is none. */
static FlDeviceInfo *
get_device (FlCheckupSetup *self)
{
  guint position = adw_combo_row_get_selected (self->device_row);

  return position < count_devices (self) ? g_ptr_array_index (self->list->devices, position) : NULL;
}

static double
get_seconds (FlCheckupSetup *self)
{
  if (gtk_toggle_button_get_active (self->night_button))
    return NIGHT_SECONDS;
  return gtk_toggle_button_get_active (self->quarter_button) ? QUARTER_SECONDS : MINUTE_SECONDS;
}

static void
update_length (FlCheckupSetup *self)
{
  const char *purpose = _ ("Finds obvious faults");

  if (get_seconds (self) == QUARTER_SECONDS)
    purpose = _ ("Finds faults that come with heat");
  else if (get_seconds (self) == NIGHT_SECONDS)
    purpose = _ ("Eight hours, for rare faults");
  adw_action_row_set_subtitle (self->length_row, purpose);
}

static gboolean
update_temperature (gpointer data)
{
  FlCheckupSetup *self = data;
  FlSensorReading reading = fl_sensor_monitor_get_reading (self->monitor);
  gboolean may_answer = self->monitor != NULL && self->polls < FIRST_READING_POLLS;
  g_autofree char *text = NULL;

  self->polls++;
  if (fl_temperature_limit_has_sensor (&reading))
    text = g_strdup_printf (_ ("The test stops there. The card is at %d °C now."),
                            fl_temperature_limit_get_celsius (&reading));
  else if (may_answer || get_device (self) == NULL)
    text = g_strdup (_ ("The test stops there, if the temperature can be read"));
  else
    text = g_strdup (_ ("No effect, since this device reports no temperature"));
  adw_action_row_set_subtitle (self->limit_row, text);
  return G_SOURCE_CONTINUE;
}

/* The sensors are read only while the page can be seen. */
static void
follow_sensors (FlCheckupSetup *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->monitor, fl_sensor_monitor_free);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (get_device (self) != NULL)
    self->monitor = fl_sensor_monitor_new (get_device (self));
  self->polls = 0;
  self->timer = g_timeout_add (POLL_MS, update_temperature, self);
  update_temperature (self);
}

static void
update_device_note (FlCheckupSetup *self)
{
  const FlDeviceInfo *device = get_device (self);
  g_autoptr (GString) note = g_string_new (NULL);

  if (self->list != NULL && count_devices (self) == 0)
    g_string_append (note, _ ("There is no OpenCL device to test."));
  if (device != NULL && !fl_checkup_is_card (device))
    g_string_append (note, _ ("This device is not a graphics card, so its result will say nothing "
                              "about one."));
  for (guint i = 0; self->list != NULL && i < self->list->missing_cards->len; i++) {
    g_autofree char *description =
        fl_missing_card_describe (g_ptr_array_index (self->list->missing_cards, i));

    g_string_append_printf (note, "%s%s", note->len > 0 ? " " : "", description);
  }
  fl_label_update (self->device_note_label, note->str);
  gtk_widget_set_visible (self->device_note, note->len > 0);
  /* On a small screen there is room for only one of them. */
  gtk_widget_set_visible (self->emblem, note->len == 0);
}

static void
on_device_chosen (FlCheckupSetup *self)
{
  update_device_note (self);
  follow_sensors (self);
}

static void
list_devices (FlCheckupSetup *self)
{
  FlDeviceList *list = fl_devices_get_list (self->devices);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  gboolean is_ready = !fl_devices_is_searching (self->devices);
  guint selected = 0;

  g_clear_pointer (&self->list, fl_device_list_unref);
  self->list = list != NULL ? fl_device_list_ref (list) : NULL;
  for (guint i = 0; i < count_devices (self); i++) {
    const FlDeviceInfo *device = g_ptr_array_index (self->list->devices, i);

    gtk_string_list_take (names, fl_device_get_short_name (device));
    if (device == fl_devices_get_device (self->devices))
      selected = i;
  }
  if (count_devices (self) > 1)
    gtk_string_list_append (names, _ ("All devices, in turn"));
  adw_combo_row_set_model (self->device_row, G_LIST_MODEL (names));
  adw_combo_row_set_selected (self->device_row, selected);
  gtk_widget_set_sensitive (self->start_button, is_ready && count_devices (self) > 0);
  on_device_chosen (self);
}

void
fl_checkup_setup_set_devices (FlCheckupSetup *self, FlDevices *devices)
{
  self->devices = g_object_ref (devices);
  fl_connect (devices, "notify::selected", list_devices, self);
  fl_connect (devices, "notify::searching", list_devices, self);
  fl_connect (devices, "found", list_devices, self);
  list_devices (self);
}

void
fl_checkup_setup_get_options (FlCheckupSetup *self, FlCheckupOptions *options)
{
  FlDeviceInfo *device = get_device (self);

  gtk_spin_button_update (self->limit_button);
  options->list = self->list;
  options->seconds = get_seconds (self);
  options->limit_celsius = gtk_spin_button_get_value_as_int (self->limit_button);
  if (device == NULL) {
    options->devices = g_ptr_array_ref (self->list->devices);
    return;
  }
  options->devices = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_device_info_unref);
  g_ptr_array_add (options->devices, fl_device_info_ref (device));
}

static void
on_start_clicked (FlCheckupSetup *self)
{
  g_signal_emit (self, start_signal, 0);
}

static void
fl_checkup_setup_dispose (GObject *object)
{
  FlCheckupSetup *self = FL_CHECKUP_SETUP (object);

  if (self->devices != NULL) {
    g_signal_handlers_disconnect_by_data (self->devices, self);
    g_signal_handlers_disconnect_by_data (self->device_row, self);
  }
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->monitor, fl_sensor_monitor_free);
  g_clear_pointer (&self->list, fl_device_list_unref);
  g_clear_object (&self->devices);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CHECKUP_SETUP);

  G_OBJECT_CLASS (fl_checkup_setup_parent_class)->dispose (object);
}

static void
fl_checkup_setup_class_init (FlCheckupSetupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_checkup_setup_dispose;

  start_signal = fl_signal_new ("start", FL_TYPE_CHECKUP_SETUP);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-checkup-setup"));
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, emblem);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, device_row);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, length_row);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, quarter_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, night_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, limit_row);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, limit_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, device_note);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, device_note_label);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupSetup, start_button);
  gtk_widget_class_bind_template_callback (widget_class, on_device_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_start_clicked);
  gtk_widget_class_bind_template_callback (widget_class, update_length);
}

static void
fl_checkup_setup_init (FlCheckupSetup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_spin_button_set_range (self->limit_button, FL_LOWEST_LIMIT_CELSIUS, FL_HIGHEST_LIMIT_CELSIUS);
  gtk_spin_button_set_value (self->limit_button, FL_DEFAULT_LIMIT_CELSIUS);
  fl_widget_ignore_scrolling (GTK_WIDGET (self->limit_button));
  update_length (self);
  g_signal_connect_after (self, "map", G_CALLBACK (follow_sensors), NULL);
  g_signal_connect_after (self, "unmap", G_CALLBACK (follow_sensors), NULL);
}
