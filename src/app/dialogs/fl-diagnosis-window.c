#include "fl-diagnosis-window.h"

#include "fl-device-name.h"
#include "fl-diagnosis-words.h"
#include "fl-report-window.h"
#include "fl-texture.h"
#include "fl-verdict-look.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define THUMBNAIL_SIDE 48

struct _FlDiagnosisWindow {
  AdwWindow parent_instance;

  FlRunRecord *record;
  FlDiagnosis *diagnosis;
  GCancellable *cancellable;
  GtkWidget *running_row; /* Of the experiment that has begun, or NULL. */

  AdwWindowTitle *window_title;
  GtkWidget *cancel_button;
  GtkWidget *report_button;
  GtkWidget *card;
  GtkSpinner *spinner;
  GtkImage *icon;
  GtkLabel *kind_label;
  GtkLabel *headline;
  GtkBox *advice_box;
  GtkBox *findings_box;
  GtkBox *unchecked_box;
  GtkListBox *experiment_list;
};

G_DEFINE_FINAL_TYPE (FlDiagnosisWindow, fl_diagnosis_window, ADW_TYPE_WINDOW)

static guint finished_signal;

/* An experiment's beginning or end, on its way to the main loop. It holds references. */
typedef struct {
  FlDiagnosisWindow *window;
  const FlExperiment *experiment;
  FlExperimentResult *result; /* NULL while it runs, like the next. */
  GdkTexture *thumbnail;
} Progress;

/* @result is NULL while the experiment runs. */
static GtkWidget *
make_mark (const FlExperimentResult *result)
{
  static const FlStatus looks[] = { [FL_ANSWER_YES] = FL_STATUS_MATCH,
                                    [FL_ANSWER_NO] = FL_STATUS_MISMATCH,
                                    [FL_ANSWER_UNKNOWN] = FL_STATUS_UNVERIFIED };
  GtkWidget *mark = g_object_new (result == NULL ? GTK_TYPE_SPINNER : GTK_TYPE_IMAGE, "valign",
                                  GTK_ALIGN_CENTER, "width-request", 18, NULL);

  if (result == NULL)
    gtk_spinner_start (GTK_SPINNER (mark));
  else
    fl_image_show_status (GTK_IMAGE (mark), looks[result->answer]);
  return mark;
}

static void
drop_running_row (FlDiagnosisWindow *self)
{
  if (self->running_row != NULL)
    gtk_list_box_remove (self->experiment_list, g_steal_pointer (&self->running_row));
}

static void
show_experiment (FlDiagnosisWindow *self, const Progress *progress)
{
  const FlExperimentResult *result = progress->result;
  GdkTexture *thumbnail = progress->thumbnail;
  g_autofree char *words = result != NULL ? fl_experiment_result_describe (result) : g_strdup ("");
  g_autofree char *title = g_markup_escape_text (_ (progress->experiment->title), -1);
  g_autofree char *detail = g_markup_escape_text (words, -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", detail, NULL);

  drop_running_row (self);
  adw_action_row_add_prefix (row, make_mark (result));
  if (thumbnail != NULL) {
    GtkWidget *image =
        g_object_new (GTK_TYPE_IMAGE, "paintable", thumbnail, "pixel-size", THUMBNAIL_SIDE,
                      "overflow", GTK_OVERFLOW_HIDDEN, "valign", GTK_ALIGN_CENTER, "css-classes",
                      (const char *[]){ "thumbnail", NULL }, NULL);

    fl_widget_set_accessible_label (image, _ ("Its diff"));
    adw_action_row_add_suffix (row, image);
  }
  gtk_list_box_append (self->experiment_list, GTK_WIDGET (row));
  self->running_row = result == NULL ? GTK_WIDGET (row) : NULL;
}

static gboolean
show_progress (gpointer data)
{
  g_autofree Progress *progress = data;

  if (!g_cancellable_is_cancelled (progress->window->cancellable))
    show_experiment (progress->window, progress);
  g_clear_pointer (&progress->result, fl_experiment_result_unref);
  g_clear_object (&progress->thumbnail);
  g_object_unref (progress->window);
  return G_SOURCE_REMOVE;
}

/* On the diagnosing thread. */
static void
on_progress (const FlExperiment *experiment, FlExperimentResult *result, FlFrame *frame,
             gpointer window)
{
  Progress *progress = g_new0 (Progress, 1);

  progress->window = g_object_ref (window);
  progress->experiment = experiment;
  if (result != NULL)
    progress->result = fl_experiment_result_ref (result);
  if (frame != NULL)
    progress->thumbnail = fl_thumbnail_draw (frame, 2 * THUMBNAIL_SIDE);
  g_idle_add_full (G_PRIORITY_DEFAULT, show_progress, progress, NULL);
}

static void
fill_section (GtkBox *box, GPtrArray *sentences)
{
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (box)), sentences->len > 0);
  for (guint i = 0; i < sentences->len; i++)
    gtk_box_append (box, fl_sentence_new (g_ptr_array_index (sentences, i)));
}

static void
show_result (FlDiagnosisWindow *self, FlStatus look, const char *kind, const char *headline)
{
  drop_running_row (self);
  gtk_spinner_stop (self->spinner);
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), TRUE);
  gtk_widget_set_visible (self->cancel_button, FALSE);
  fl_strip_show_status (self->card, look);
  fl_image_show_status (self->icon, look);
  gtk_label_set_label (self->kind_label, kind);
  gtk_label_set_label (self->headline, headline);
}

static void
show_verdict (FlDiagnosisWindow *self, const FlDiagnosis *diagnosis)
{
  FlVerdictKind kind = diagnosis->verdict.kind;
  const char *label =
      diagnosis->plant != FL_PLANT_NONE ? _ ("Planted fault") : _ (fl_verdict_kinds[kind].label);
  g_autofree char *headline = fl_diagnosis_write_headline (diagnosis);
  g_autoptr (GPtrArray) advice = fl_diagnosis_list_advice (diagnosis);
  g_autoptr (GPtrArray) unchecked = fl_diagnosis_list_unchecked (diagnosis);
  g_autoptr (GPtrArray) findings = fl_diagnosis_list_findings (diagnosis);

  show_result (self, fl_verdict_get_look (kind), label, headline);
  fill_section (self->advice_box, advice);
  fill_section (self->unchecked_box, unchecked);
  /* A single finding is the headline. */
  if (findings->len > 1)
    fill_section (self->findings_box, findings);
  gtk_widget_set_visible (self->report_button, TRUE);
}

static void
on_diagnosed (GObject *source, GAsyncResult *result, gpointer window)
{
  g_autoptr (FlDiagnosisWindow) self = window;
  g_autoptr (GError) error = NULL;

  self->diagnosis = g_task_propagate_pointer (G_TASK (result), &error);
  if (self->diagnosis == NULL) {
    if (!g_cancellable_is_cancelled (self->cancellable))
      show_result (self, FL_STATUS_ERROR, _ ("No verdict"), error->message);
    return;
  }
  show_verdict (self, self->diagnosis);
  g_signal_emit (self, finished_signal, 0, self->diagnosis);
}

static void
diagnose_in_thread (GTask *task, gpointer source, gpointer window, GCancellable *cancellable)
{
  GError *error = NULL;
  FlDiagnosis *diagnosis =
      fl_diagnose (FL_DIAGNOSIS_WINDOW (window)->record, cancellable, on_progress, window, &error);

  if (diagnosis != NULL)
    g_task_return_pointer (task, diagnosis, (GDestroyNotify) fl_diagnosis_unref);
  else
    g_task_return_error (task, error);
}

static void
on_cancel (FlDiagnosisWindow *self)
{
  g_cancellable_cancel (self->cancellable);
  show_result (self, FL_STATUS_UNVERIFIED, _ ("No verdict"), _ ("The diagnosis was cancelled."));
}

static void
on_report (FlDiagnosisWindow *self)
{
  fl_report_window_present (GTK_WINDOW (self), fl_run_record_copy (self->record), self->diagnosis);
}

/* The running task keeps the window from being disposed of. */
static void
fl_diagnosis_window_unrealize (GtkWidget *widget)
{
  g_cancellable_cancel (FL_DIAGNOSIS_WINDOW (widget)->cancellable);

  GTK_WIDGET_CLASS (fl_diagnosis_window_parent_class)->unrealize (widget);
}

static void
fl_diagnosis_window_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_DIAGNOSIS_WINDOW);

  G_OBJECT_CLASS (fl_diagnosis_window_parent_class)->dispose (object);
}

static void
fl_diagnosis_window_finalize (GObject *object)
{
  FlDiagnosisWindow *self = FL_DIAGNOSIS_WINDOW (object);

  fl_run_record_free (self->record);
  g_clear_pointer (&self->diagnosis, fl_diagnosis_unref);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (fl_diagnosis_window_parent_class)->finalize (object);
}

static void
fl_diagnosis_window_class_init (FlDiagnosisWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_diagnosis_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = fl_diagnosis_window_finalize;
  widget_class->unrealize = fl_diagnosis_window_unrealize;
  finished_signal = g_signal_new ("finished", FL_TYPE_DIAGNOSIS_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               FL_UI_RESOURCE ("fl-diagnosis-window"));
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, window_title);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, report_button);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, card);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, icon);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, kind_label);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, headline);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, advice_box);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, findings_box);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, unchecked_box);
  gtk_widget_class_bind_template_child (widget_class, FlDiagnosisWindow, experiment_list);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
  gtk_widget_class_bind_template_callback (widget_class, on_report);
}

static void
fl_diagnosis_window_init (FlDiagnosisWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();
}

FlDiagnosisWindow *
fl_diagnosis_window_new (GtkWindow *parent, FlRunRecord *record)
{
  FlDiagnosisWindow *self = g_object_new (FL_TYPE_DIAGNOSIS_WINDOW, "transient-for", parent, NULL);
  g_autoptr (GTask) task = fl_widget_task_new (self, self->cancellable, on_diagnosed);
  g_autofree char *name = fl_run_options_get_title (&record->options);
  g_autofree char *device = fl_device_get_short_name (record->device);
  g_autofree char *subtitle = g_strdup_printf (_ ("%s on %s"), name, device);

  self->record = record;
  adw_window_title_set_subtitle (self->window_title, subtitle);
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, diagnose_in_thread);
  return self;
}
