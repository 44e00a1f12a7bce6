#include "fl-sensor-panel.h"

#include "fl-properties.h"
#include "fl-sensor-words.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

static const struct {
  FlSensor sensor;
  const char *title;
} row_kinds[] = {
  { FL_SENSOR_TEMPERATURE, N_ ("Temperature") },
  { FL_SENSOR_HOT_SPOT, N_ ("Hot spot") },
  { FL_SENSOR_MEMORY_TEMPERATURE, N_ ("Memory chips") },
  { FL_SENSOR_POWER, N_ ("Power") },
  { FL_SENSOR_CORE_CLOCK, N_ ("Core clock") },
  { FL_SENSOR_MEMORY_CLOCK, N_ ("Memory clock") },
};

typedef struct {
  GtkWidget *title;
  GtkLabel *value;
  GtkLabel *peak;
} Row;

struct _FlSensorPanel {
  AdwBin parent_instance;

  GtkGrid *grid;
  GtkLabel *moment;
  GtkLabel *silence;
  GtkLabel *limits;
  GtkLabel *throttling;
  GtkLabel *ecc;
  Row rows[G_N_ELEMENTS (row_kinds)]; /* The grid owns their widgets. */
};

G_DEFINE_FINAL_TYPE (FlSensorPanel, fl_sensor_panel, ADW_TYPE_BIN)

static char *
format_value (const FlSensorReading *reading, FlSensor sensor)
{
  if (!fl_sensor_reading_has (reading, sensor))
    return g_strdup ("–");
  return fl_sensor_format (sensor, reading->values[sensor]);
}

static void
show_rows (FlSensorPanel *self, const FlSensorReading *reading, const FlSensorReading *peak)
{
  for (guint i = 0; i < G_N_ELEMENTS (row_kinds); i++) {
    FlSensor sensor = row_kinds[i].sensor;
    gboolean exists = fl_sensor_reading_has (peak, sensor);
    const Row *row = &self->rows[i];

    gtk_widget_set_visible (row->title, exists);
    gtk_widget_set_visible (GTK_WIDGET (row->value), exists);
    gtk_widget_set_visible (GTK_WIDGET (row->peak), exists);
    fl_label_take (row->value, format_value (reading, sensor));
    fl_label_take (row->peak, format_value (peak, sensor));
  }
}

static char *
describe_limits (const FlSensorReading *reading)
{
  gboolean has_slowdown = fl_sensor_reading_has (reading, FL_SENSOR_SLOWDOWN);
  gboolean has_power_limit = fl_sensor_reading_has (reading, FL_SENSOR_POWER_LIMIT);
  g_autofree char *slowdown = format_value (reading, FL_SENSOR_SLOWDOWN);
  g_autofree char *power = format_value (reading, FL_SENSOR_POWER_LIMIT);

  if (has_slowdown && has_power_limit)
    return g_strdup_printf (_ ("The card’s limits: %s, %s"), slowdown, power);
  if (has_slowdown || has_power_limit)
    return g_strdup_printf (_ ("The card’s limit: %s"), has_slowdown ? slowdown : power);
  return NULL;
}

static void
show_remarks (FlSensorPanel *self, const FlSensorSummary *summary)
{
  int reasons = summary->peak.values[FL_SENSOR_THROTTLING];
  g_autofree char *limits = describe_limits (&summary->peak);
  g_autofree char *throttling = fl_throttling_explain (reasons);
  g_autofree char *ecc = fl_sensor_summary_describe_ecc (summary);

  fl_label_show (self->limits, limits);
  fl_label_show (self->throttling, throttling);
  fl_widget_set_css_class (self->throttling, "dim-label", reasons == FL_THROTTLING_POWER_LIMIT);
  fl_widget_set_css_class (self->ecc, "dim-label", ecc == NULL);
  fl_widget_set_css_class (self->ecc, "strong", ecc != NULL);
  fl_widget_set_css_class (self->ecc, "fault", summary->new_ecc_uncorrected > 0);
  if (ecc == NULL && fl_sensor_reading_has (&summary->peak, FL_SENSOR_ECC_CORRECTED))
    ecc = g_strdup (_ ("The card reported no new memory error (ECC)."));
  fl_label_show (self->ecc, ecc);
}

static void
update (FlSensorPanel *self, FlRunState *run)
{
  const FlSessionReport *report = fl_run_state_get_report (run);
  const FlFrame *shown = fl_run_state_get_frame (run);
  const FlSensorSummary *summary = fl_run_state_get_sensors (run);
  gboolean is_live = report->state != FL_SESSION_IDLE && report->state != FL_SESSION_FAILED;
  gboolean is_silent = is_live && fl_sensor_reading_is_empty (&report->current_sensors);

  gtk_widget_set_visible (GTK_WIDGET (self), !fl_sensor_summary_is_empty (summary));
  if (fl_sensor_summary_is_empty (summary))
    return;
  if (fl_run_state_is_looking_back (run)) {
    /* Translators: a column of readings, from the moment of the frame on show. */
    fl_label_update (self->moment, C_ ("readings", "Then"));
    show_rows (self, &shown->sensors, &summary->peak);
  } else if (is_live) {
    fl_label_update (self->moment, C_ ("readings", "Now"));
    show_rows (self, &report->current_sensors, &summary->peak);
  } else {
    fl_label_update (self->moment, C_ ("readings", "Last"));
    show_rows (self, &summary->last, &summary->peak);
  }
  gtk_widget_set_visible (GTK_WIDGET (self->silence), is_silent);
  show_remarks (self, summary);
}

GtkWidget *
fl_sensor_panel_new (FlRunState *run)
{
  FlSensorPanel *self = g_object_new (FL_TYPE_SENSOR_PANEL, NULL);

  fl_connect (run, "summary-changed", update, self);
  update (self, run);
  return GTK_WIDGET (self);
}

static void
fl_sensor_panel_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_SENSOR_PANEL);

  G_OBJECT_CLASS (fl_sensor_panel_parent_class)->dispose (object);
}

static void
fl_sensor_panel_class_init (FlSensorPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_sensor_panel_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-sensor-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlSensorPanel, grid);
  gtk_widget_class_bind_template_child (widget_class, FlSensorPanel, moment);
  gtk_widget_class_bind_template_child (widget_class, FlSensorPanel, silence);
  gtk_widget_class_bind_template_child (widget_class, FlSensorPanel, limits);
  gtk_widget_class_bind_template_child (widget_class, FlSensorPanel, throttling);
  gtk_widget_class_bind_template_child (widget_class, FlSensorPanel, ecc);
}

static GtkLabel *
attach_value (FlSensorPanel *self, int column, int line)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 1.0f, NULL);

  gtk_widget_add_css_class (label, "numeric");
  gtk_grid_attach (self->grid, label, column, line, 1, 1);
  return GTK_LABEL (label);
}

static void
fl_sensor_panel_init (FlSensorPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (int i = 0; i < (int) G_N_ELEMENTS (row_kinds); i++) {
    Row *row = &self->rows[i];

    row->title = g_object_new (GTK_TYPE_LABEL, "label", _ (row_kinds[i].title), "xalign", 0.0f,
                               "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_widget_add_css_class (row->title, "dim-label");
    gtk_grid_attach (self->grid, row->title, 0, i + 1, 1, 1);
    row->value = attach_value (self, 1, i + 1);
    row->peak = attach_value (self, 2, i + 1);
  }
}
