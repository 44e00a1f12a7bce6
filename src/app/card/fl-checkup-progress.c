#include "fl-checkup-progress.h"

#include "fl-checkup-chart.h"
#include "fl-checkup-looks.h"
#include "fl-sensor-words.h"
#include "fl-temperature-limit.h"
#include "fl-widgets.h"
#include "fl-workloads.h"

#include <glib/gi18n.h>

/* The grid owns the widgets. */
typedef struct {
  GtkImage *icon;
  GtkWidget *title;
  GtkLabel *word;
} Row;

struct _FlCheckupProgress {
  AdwBin parent_instance;

  Row *rows; /* In the order of the table of workloads. */

  GtkPicture *picture;
  GtkLabel *test_title;
  GtkLabel *test_summary;
  GtkLabel *time_left;
  GtkLabel *device_name;
  GtkProgressBar *progress_bar;
  GtkGrid *tests;
  GtkWidget *heat;
  GtkLabel *temperature;
  GtkLabel *limit;
  FlCheckupChart *chart;
  GtkLabel *no_temperature;
};

G_DEFINE_FINAL_TYPE (FlCheckupProgress, fl_checkup_progress, ADW_TYPE_BIN)

static void
add_row (FlCheckupProgress *self, guint test, int position)
{
  Row *row = &self->rows[test];

  row->icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, NULL);
  row->title = g_object_new (GTK_TYPE_LABEL, "label", _ (fl_workloads[test]->title), "xalign", 0.0f,
                             "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  row->word = g_object_new (GTK_TYPE_LABEL, "xalign", 1.0f, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (row->word), "word");
  gtk_grid_attach (self->tests, GTK_WIDGET (row->icon), 0, position, 1, 1);
  gtk_grid_attach (self->tests, row->title, 1, position, 1, 1);
  gtk_grid_attach (self->tests, GTK_WIDGET (row->word), 2, position, 1, 1);
}

/* In the order in which they run. */
static void
add_rows (FlCheckupProgress *self)
{
  int position = 0;

  self->rows = g_new (Row, fl_workloads_count ());
  for (FlCheckupKind kind = FL_CHECKUP_SCENARIO; kind <= FL_CHECKUP_MEMORY; kind++)
    for (guint i = 0; fl_workloads[i] != NULL; i++)
      if (fl_checkup_kind_of (fl_workloads[i]) == kind)
        add_row (self, i, position++);
}

static void
update_row (const Row *row, const FlCheckupRecord *record, const FlCheckupTest *test)
{
  gboolean is_running = test == fl_checkup_record_get_current_test (record);
  gboolean has_result = test->status != FL_STATUS_UNVERIFIED;

  if (is_running && test->cells_wrong == 0 && !test->is_final) {
    fl_image_show_look (row->icon, FL_LOOK_PENDING);
    fl_label_update (row->word, C_ ("a test of the check-up", "Running"));
  } else {
    fl_image_show_checkup_test (row->icon, record, test);
    fl_label_update (row->word, has_result ? fl_checkup_test_get_word (test) : "");
  }
  fl_widget_set_css_class (row->icon, "running", is_running && test->cells_wrong == 0);
  fl_widget_set_css_class (row->title, "running", is_running);
  fl_widget_set_css_class (row->word, "wrong", test->cells_wrong > 0);
}

static void
update_heat (FlCheckupProgress *self, const FlCheckupRecord *record, const FlCheckupDevice *device)
{
  const FlSensorReading *reading = &device->sensors.last;
  gboolean is_known = fl_temperature_limit_has_sensor (reading);
  gboolean has_begun = device->tests[0].cells_checked > 0;

  gtk_widget_set_visible (self->heat, is_known);
  gtk_widget_set_visible (GTK_WIDGET (self->no_temperature), !is_known && has_begun);
  if (!is_known)
    return;
  fl_label_take (self->temperature, fl_sensor_format (FL_SENSOR_TEMPERATURE,
                                                      fl_temperature_limit_get_celsius (reading)));
  fl_label_take (self->limit, g_strdup_printf (_ ("Stops at %d °C"), record->limit_celsius));
  fl_checkup_chart_show (self->chart, device, record->limit_celsius);
}

/* The picture of the step before stays until this one has a frame, and must not pass for it. */
static void
update_picture (FlCheckupProgress *self, FlCheckupTask *task, const FlWorkload *running)
{
  const FlWorkload *shown = fl_checkup_task_get_picture_workload (task);

  gtk_picture_set_paintable (self->picture, GDK_PAINTABLE (fl_checkup_task_get_picture (task)));
  fl_widget_set_css_class (self->picture, "earlier", shown != running);
  fl_label_update (self->test_title, _ (running->title));
  fl_label_update (self->test_summary, shown == running ? _ (running->summary) : _ ("Starting…"));
}

void
fl_checkup_progress_update (FlCheckupProgress *self, FlCheckupTask *task)
{
  const FlCheckupRecord *record = fl_checkup_task_get_record (task);
  const FlCheckupDevice *device = &record->devices[record->current_device];

  update_picture (self, task, fl_workloads[record->current_test]);
  fl_label_take (self->time_left, fl_checkup_describe_time_left (record));
  fl_label_update (self->device_name, device->name);
  gtk_progress_bar_set_fraction (self->progress_bar, fl_checkup_record_get_progress (record));
  for (guint i = 0; i < device->n_tests; i++)
    update_row (&self->rows[i], record, &device->tests[i]);
  update_heat (self, record, device);
}

static void
fl_checkup_progress_dispose (GObject *object)
{
  FlCheckupProgress *self = FL_CHECKUP_PROGRESS (object);

  g_clear_pointer (&self->rows, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CHECKUP_PROGRESS);

  G_OBJECT_CLASS (fl_checkup_progress_parent_class)->dispose (object);
}

static void
fl_checkup_progress_class_init (FlCheckupProgressClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_checkup_progress_dispose;

  g_type_ensure (FL_TYPE_CHECKUP_CHART);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               FL_UI_RESOURCE ("fl-checkup-progress"));
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, picture);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, test_title);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, test_summary);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, time_left);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, device_name);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, tests);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, heat);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, temperature);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, limit);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, chart);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupProgress, no_temperature);
}

static void
fl_checkup_progress_init (FlCheckupProgress *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  add_rows (self);
}
