#include "fl-checkup-window.h"

#include "fl-checkup-job.h"
#include "fl-device-name.h"
#include "fl-wake.h"
#include "fl-widgets.h"
#include "fl-workloads.h"

#include <glib/gi18n.h>

#define THUMBNAIL_SIZE 104

struct _FlCheckupWindow {
  AdwWindow parent_instance;

  GPtrArray *all_devices;
  GPtrArray *devices; /* In the table. */
  double timeout_seconds;
  FlCheckupJob *job;
  GSource *job_changed;
  GPtrArray *results;
  FlCheckupSummary summary;

  GtkImage *icon;
  GtkLabel *headline;
  GtkLabel *details;
  GtkProgressBar *progress_bar;
  GtkGrid *table;
  GtkWidget *stop_button;
  GtkWidget *again_button;
  GtkWidget *all_button;
};

G_DEFINE_FINAL_TYPE (FlCheckupWindow, fl_checkup_window, ADW_TYPE_WINDOW)

static guint opened_signal;

/* Each device has a row for its name, the scenarios' names, its squares, and remarks. */
static int
row_of_squares (guint device)
{
  return 4 * (int) device + 2;
}

static GtkWidget *
make_label (const char *text, const char *style, float xalign)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", xalign, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, "css-classes",
                       (const char *[]){ style, NULL }, NULL);
}

static void
on_square_clicked (GtkButton *button, FlCheckupWindow *self)
{
  g_signal_emit (self, opened_signal, 0, g_object_get_data (G_OBJECT (button), "result"));
}

/* Without a result, an empty square. */
static GtkWidget *
make_square (FlCheckupWindow *self, FlCheckupResult *result, GdkTexture *thumbnail)
{
  GtkWidget *picture =
      g_object_new (GTK_TYPE_IMAGE, "paintable", thumbnail, "pixel-size", THUMBNAIL_SIZE, "halign",
                    GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN, "css-classes",
                    (const char *[]){ "thumbnail", NULL }, NULL);
  GtkWidget *icon =
      g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, "visible", result != NULL, NULL);
  GtkBox *words = g_object_new (GTK_TYPE_BOX, "spacing", 6, "halign", GTK_ALIGN_CENTER,
                                "height-request", 20, NULL);
  GtkBox *box =
      g_object_new (GTK_TYPE_BOX, "spacing", 6, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", box, "sensitive", result != NULL, "css-classes",
                    (const char *[]){ "flat", "square", NULL }, NULL);
  g_autofree char *name = NULL;

  gtk_box_append (words, icon);
  gtk_box_append (box, picture);
  gtk_box_append (box, GTK_WIDGET (words));
  if (result == NULL)
    return button;

  fl_image_show_status (GTK_IMAGE (icon), result->status == FL_STATUS_UNSUPPORTED
                                              ? FL_STATUS_UNVERIFIED
                                              : result->status);
  gtk_box_append (words, gtk_label_new (fl_checkup_result_get_word (result)));
  name = g_strdup_printf ("%s: %s", _ (result->config.workload->title),
                          fl_checkup_result_get_word (result));
  fl_widget_set_accessible_label (button, name);
  gtk_widget_set_tooltip_text (button, result->message);
  g_object_set_data (G_OBJECT (button), "result", result);
  g_signal_connect (button, "clicked", G_CALLBACK (on_square_clicked), self);
  return button;
}

static void
build_table (FlCheckupWindow *self)
{
  int columns = (int) fl_workloads_count ();
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->table))) != NULL)
    gtk_grid_remove (self->table, child);
  for (guint i = 0; i < self->devices->len; i++) {
    g_autofree char *name = fl_device_get_short_name (g_ptr_array_index (self->devices, i));

    gtk_grid_attach (self->table, make_label (name, "device-title", 0), 0, row_of_squares (i) - 2,
                     columns, 1);
    for (int column = 0; column < columns; column++) {
      gtk_grid_attach (self->table,
                       make_label (_ (fl_workloads[column]->title), "column-title", 0.5f), column,
                       row_of_squares (i) - 1, 1, 1);
      gtk_grid_attach (self->table, make_square (self, NULL, NULL), column, row_of_squares (i), 1,
                       1);
    }
    gtk_grid_attach (self->table, gtk_box_new (GTK_ORIENTATION_VERTICAL, 4), 0,
                     row_of_squares (i) + 1, columns, 1);
  }
}

static void
add_result (FlCheckupWindow *self, FlCheckupResult *result, GdkTexture *thumbnail)
{
  int column = (int) (self->results->len % fl_workloads_count ());
  int row = row_of_squares (self->results->len / fl_workloads_count ());
  const char *pattern = result->findings != NULL ? result->findings->description : NULL;
  g_autofree char *remark = g_strdup_printf ("%s: %s %s", _ (result->config.workload->title),
                                             result->message, pattern != NULL ? pattern : "");

  g_ptr_array_add (self->results, result);
  fl_checkup_summary_add (&self->summary, result);
  gtk_grid_remove (self->table, gtk_grid_get_child_at (self->table, column, row));
  gtk_grid_attach (self->table, make_square (self, result, thumbnail), column, row, 1, 1);
  if (result->status != FL_STATUS_MATCH && result->status != FL_STATUS_ROUNDING)
    gtk_box_append (GTK_BOX (gtk_grid_get_child_at (self->table, 0, row + 1)),
                    make_label (remark, "remark", 0));
}

static const char *
describe_status (FlStatus status)
{
  if (status == FL_STATUS_MATCH || status == FL_STATUS_ROUNDING)
    return _ ("No fault found");
  return status == FL_STATUS_MISMATCH ? _ ("Some results are wrong")
                                      : _ ("Not everything could be checked");
}

static void
update_header (FlCheckupWindow *self)
{
  FlStatus status = fl_checkup_summary_get_status (&self->summary);
  guint done = self->results->len;
  gboolean running = self->job != NULL;

  fl_image_show_status (self->icon, status);
  if (running) {
    fl_label_take (self->headline,
                   g_strdup_printf (_ ("Checking %s…"),
                                    _ (fl_workloads[done % fl_workloads_count ()]->title)));
    fl_label_take (self->details,
                   g_strdup_printf (_ ("Run %u of %u"), done + 1, self->summary.planned));
    gtk_progress_bar_set_fraction (self->progress_bar,
                                   (done + fl_checkup_job_get_progress (self->job)) /
                                       self->summary.planned);
  } else {
    fl_label_update (self->headline, describe_status (status));
    fl_label_take (self->details, fl_checkup_summary_describe (&self->summary));
  }
  gtk_widget_set_opacity (GTK_WIDGET (self->progress_bar), running);
  gtk_widget_set_visible (self->stop_button, running);
  gtk_widget_set_visible (self->again_button, !running);
  gtk_widget_set_visible (self->all_button, self->devices->len < self->all_devices->len);
}

static void
stop (FlCheckupWindow *self)
{
  g_clear_pointer (&self->job, fl_checkup_job_stop);
  update_header (self);
}

static gboolean
on_job_changed (gpointer data)
{
  FlCheckupWindow *self = data;

  while (self->job != NULL) {
    g_autoptr (GdkTexture) thumbnail = NULL;
    FlCheckupResult *result = fl_checkup_job_take (self->job, &thumbnail);

    if (result == NULL)
      break;
    add_result (self, result, thumbnail);
  }
  if (self->results->len == self->summary.planned)
    g_clear_pointer (&self->job, fl_checkup_job_stop);
  update_header (self);
  return G_SOURCE_CONTINUE;
}

static void
start (FlCheckupWindow *self)
{
  g_clear_pointer (&self->job, fl_checkup_job_stop);
  build_table (self);
  g_ptr_array_set_size (self->results, 0);
  self->summary = (FlCheckupSummary){ .planned = self->devices->len * fl_workloads_count () };
  self->job = fl_checkup_job_start (self->devices, self->timeout_seconds, self->job_changed);
  update_header (self);
}

static void
start_on_all (FlCheckupWindow *self)
{
  g_ptr_array_unref (self->devices);
  self->devices = g_ptr_array_ref (self->all_devices);
  start (self);
}

FlCheckupWindow *
fl_checkup_window_new (GtkWindow *parent, const FlDeviceList *list, FlDeviceInfo *device,
                       double timeout_seconds)
{
  FlCheckupWindow *self = g_object_new (FL_TYPE_CHECKUP_WINDOW, "transient-for", parent, NULL);

  self->all_devices = g_ptr_array_ref (list->devices);
  self->devices = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_device_info_unref);
  g_ptr_array_add (self->devices, fl_device_info_ref (device));
  self->timeout_seconds = timeout_seconds;
  self->results = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_checkup_result_free);
  self->job_changed = fl_wake_new (on_job_changed, self);
  start (self);
  return self;
}

gboolean
fl_checkup_window_includes (FlCheckupWindow *self, const FlDeviceInfo *device)
{
  return self->results->len == self->summary.planned &&
         g_ptr_array_find (self->devices, device, NULL);
}

static void
on_hidden (FlCheckupWindow *self)
{
  if (self->job != NULL)
    stop (self);
}

static void
fl_checkup_window_dispose (GObject *object)
{
  FlCheckupWindow *self = FL_CHECKUP_WINDOW (object);

  g_clear_pointer (&self->job, fl_checkup_job_stop);
  g_clear_pointer (&self->job_changed, fl_wake_free);
  g_clear_pointer (&self->results, g_ptr_array_unref);
  g_clear_pointer (&self->devices, g_ptr_array_unref);
  g_clear_pointer (&self->all_devices, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CHECKUP_WINDOW);

  G_OBJECT_CLASS (fl_checkup_window_parent_class)->dispose (object);
}

static void
fl_checkup_window_class_init (FlCheckupWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_checkup_window_dispose;

  opened_signal = g_signal_new ("opened", FL_TYPE_CHECKUP_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-checkup-window"));
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, icon);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, headline);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, details);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, table);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, again_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, all_button);
  gtk_widget_class_bind_template_callback (widget_class, stop);
  gtk_widget_class_bind_template_callback (widget_class, start);
  gtk_widget_class_bind_template_callback (widget_class, start_on_all);
  gtk_widget_class_bind_template_callback (widget_class, on_hidden);
}

static void
fl_checkup_window_init (FlCheckupWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
