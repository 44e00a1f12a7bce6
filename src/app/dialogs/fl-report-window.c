#include "fl-report-window.h"

#include "fl-archive.h"
#include "fl-choose.h"
#include "fl-diagnosis-words.h"
#include "fl-file.h"
#include "fl-later.h"
#include "fl-report.h"
#include "fl-text.h"
#include "fl-texture.h"
#include "fl-trace-diagnosis-words.h"
#include "fl-verdict-view.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Twice its size in the dialog, for screens of scale 2. */
#define PICTURE_SIDE 544

struct _FlReportWindow {
  AdwWindow parent_instance;

  FlRunRecord *record;
  FlDiagnosis *diagnosis;
  FlTraceDiagnosis *host;
  FlReport *report;
  GdkTexture *texture; /* The thread's until it has ended; may be NULL. */
  GCancellable *cancellable;

  GtkStack *pages;
  GtkSpinner *spinner;
  GtkLabel *busy_text;
  AdwStatusPage *failure_page;
  GtkImage *picture;
  FlVerdictView *verdict;
  GtkListBox *file_list;
  GtkTextView *text_view;
  GtkLabel *summary;
  GtkWidget *save_button;
};

G_DEFINE_FINAL_TYPE (FlReportWindow, fl_report_window, ADW_TYPE_WINDOW)

/* Each file belongs to the first kind whose pattern it matches. */
static const struct {
  const char *pattern;
  const char *title;
} kinds[] = {
  { "report.*", N_ ("Verdict, evidence and versions") },
  { "*.bmp", N_ ("Pictures") },
  { "repro.c", N_ ("Standalone reproducer") },
  { "case.sim", N_ ("Oclgrind simulation") },
  { "piglit.cl", N_ ("piglit test") },
  { "data/*", N_ ("Inputs, expected and actual outputs") },
  { "*", N_ ("Source and launches") },
};

static void
list_kind (FlReportWindow *self, guint kind, GPtrArray *names)
{
  g_autoptr (GString) listed = g_string_new (NULL);
  g_autofree char *size = NULL;
  guint64 size_bytes = 0;
  GtkWidget *row;

  for (guint i = 0; i < names->len; i++) {
    const char *name = g_ptr_array_index (names, i);

    if (!g_pattern_match_simple (kinds[kind].pattern, name))
      continue;
    size_bytes += g_bytes_get_size (g_hash_table_lookup (self->report->files, name));
    if (strchr (name, '/') != NULL)
      g_string_assign (listed, "data/*.npy");
    else
      g_string_append_printf (listed, "%s%s", listed->len > 0 ? ", " : "", name);
    g_ptr_array_remove_index (names, i--);
  }
  if (listed->len == 0)
    return;
  row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (kinds[kind].title), "subtitle", listed->str,
                      NULL);
  size = fl_format_bytes (size_bytes);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             g_object_new (GTK_TYPE_LABEL, "label", size, "css-classes",
                                           (const char *[]){ "dim-label", "numeric", NULL }, NULL));
  gtk_list_box_append (self->file_list, row);
}

static void
list_files (FlReportWindow *self)
{
  g_autoptr (GPtrArray) names = fl_archive_list (self->report->files);

  for (guint kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    list_kind (self, kind, names);
}

/* In the user's language, unlike the report itself. */
static void
show_verdict (FlReportWindow *self)
{
  const FlDiagnosis *diagnosis = self->report->diagnosis;
  g_autofree char *headline = fl_diagnosis_write_headline (diagnosis);
  FlVerdictCard card = { .title = _ ("Verdict"),
                         .look = fl_look_for_diagnosis (diagnosis),
                         .kind = _ (fl_verdict_kinds[diagnosis->verdict.kind].label),
                         .text = headline };

  if (diagnosis->plant != FL_PLANT_NONE)
    card.kind = _ ("Planted fault");
  if (self->host != NULL) {
    fl_text_take (&headline, fl_trace_diagnosis_write_headline (self->host));
    card.look = FL_LOOK_WRONG;
    card.kind = _ (fl_verdict_kinds[FL_VERDICT_HOST].label);
    card.text = headline;
  }
  fl_verdict_view_show_card (self->verdict, &card);
}

static void
show_summary (FlReportWindow *self)
{
  g_autofree char *size = fl_format_bytes (g_bytes_get_size (self->report->archive));
  g_autoptr (GString) text = g_string_new (NULL);

  /* Translators: the size of the file, such as "71.8 KiB". */
  g_string_printf (text, _ ("%s packed."), size);
  if (self->report->shrunk != NULL)
    fl_text_add_sentence (text, "%s", _ ("The case was shrunk, and still fails."));
  fl_text_add_sentence (text, "%s",
                        _ ("Whoever gets the file can read the kernel and its data. Folders are "
                           "removed from its messages."));
  fl_label_update (self->summary, text->str);
}

static void
show_report (FlReportWindow *self)
{
  gtk_image_set_from_paintable (self->picture, GDK_PAINTABLE (self->texture));
  gtk_widget_set_visible (GTK_WIDGET (self->picture), self->texture != NULL);
  show_verdict (self);
  list_files (self);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->text_view), self->report->markdown, -1);
  show_summary (self);
  gtk_stack_set_visible_child_name (self->pages, "ready");
  gtk_widget_grab_focus (self->save_button);
}

static void
show_failure (FlReportWindow *self, const GError *error)
{
  g_autofree char *markup = g_markup_escape_text (error->message, -1);

  adw_status_page_set_description (self->failure_page, markup);
  gtk_stack_set_visible_child_name (self->pages, "failed");
}

static void
on_composed (GObject *source, GAsyncResult *result, gpointer window)
{
  g_autoptr (FlReportWindow) self = window;
  g_autoptr (GError) error = NULL;

  self->report = g_task_propagate_pointer (G_TASK (result), &error);
  if (g_cancellable_is_cancelled (self->cancellable))
    return;
  gtk_spinner_stop (self->spinner);
  if (self->report != NULL)
    show_report (self);
  else
    show_failure (self, error);
}

static void
compose_in_thread (GTask *task, gpointer source, gpointer window, GCancellable *cancellable)
{
  FlReportWindow *self = window;
  GError *error = NULL;
  FlReport *report =
      fl_report_compose (self->record, self->diagnosis, self->host, cancellable, &error);

  if (report == NULL) {
    g_task_return_error (task, error);
    return;
  }
  if (report->frame != NULL)
    self->texture = fl_thumbnail_draw (report->frame, PICTURE_SIDE);
  g_task_return_pointer (task, report, (GDestroyNotify) fl_report_free);
}

static void
on_copy (FlReportWindow *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->report->markdown);
  fl_toast (GTK_WIDGET (self->pages), _ ("Report copied"));
}

typedef struct {
  char *path;
  GBytes *archive;
} Saving;

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  g_free (saving->path);
  g_bytes_unref (saving->archive);
  g_free (saving);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer window)
{
  g_autoptr (FlReportWindow) self = window;
  const Saving *saving = g_task_get_task_data (G_TASK (result));
  g_autofree char *name = g_filename_display_basename (saving->path);
  g_autofree char *message = g_strdup_printf (_ ("Saved “%s”"), name);
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (!g_task_propagate_boolean (G_TASK (result), &error))
    fl_alert (GTK_WIDGET (self), _ ("Could Not Export"), error->message);
  else if (!g_cancellable_is_cancelled (self->cancellable))
    fl_toast (GTK_WIDGET (self->pages), message);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Saving *saving = data;
  GError *error = NULL;

  if (fl_file_replace (saving->path, saving->archive, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_path_chosen (const char *path, gpointer window)
{
  g_autoptr (GTask) task = NULL;
  Saving *saving;

  if (path == NULL)
    return;
  g_application_hold (g_application_get_default ());
  saving = g_new (Saving, 1);
  saving->path = g_strdup (path);
  saving->archive = g_bytes_ref (FL_REPORT_WINDOW (window)->report->archive);
  task = fl_widget_task_new (window, NULL, on_saved);
  g_task_set_task_data (task, saving, saving_free);
  g_task_run_in_thread (task, save_in_thread);
}

static void
on_save (FlReportWindow *self)
{
  fl_choose (GTK_WIDGET (self->pages), _ ("Save the Bug Report"), GTK_FILE_CHOOSER_ACTION_SAVE,
             "faultline-report.zip", on_path_chosen, self);
}

/* The running task keeps the window from being disposed of. */
static void
fl_report_window_unrealize (GtkWidget *widget)
{
  g_cancellable_cancel (FL_REPORT_WINDOW (widget)->cancellable);

  GTK_WIDGET_CLASS (fl_report_window_parent_class)->unrealize (widget);
}

static void
fl_report_window_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_REPORT_WINDOW);

  G_OBJECT_CLASS (fl_report_window_parent_class)->dispose (object);
}

static void
fl_report_window_finalize (GObject *object)
{
  FlReportWindow *self = FL_REPORT_WINDOW (object);

  fl_run_record_free (self->record);
  g_clear_pointer (&self->diagnosis, fl_diagnosis_unref);
  fl_clear_later (&self->host, fl_trace_diagnosis_unref);
  g_clear_pointer (&self->report, fl_report_free);
  g_clear_object (&self->texture);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (fl_report_window_parent_class)->finalize (object);
}

static void
fl_report_window_class_init (FlReportWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_report_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = fl_report_window_finalize;
  widget_class->unrealize = fl_report_window_unrealize;

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  g_type_ensure (FL_TYPE_VERDICT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-report-window"));
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, busy_text);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, failure_page);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, picture);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, verdict);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, file_list);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, text_view);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, summary);
  gtk_widget_class_bind_template_child (widget_class, FlReportWindow, save_button);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
  gtk_widget_class_bind_template_callback (widget_class, on_save);
}

static void
fl_report_window_init (FlReportWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();
}

void
fl_report_window_present (GtkWindow *parent, FlRunRecord *record, FlDiagnosis *diagnosis,
                          FlTraceDiagnosis *host)
{
  FlReportWindow *self = g_object_new (FL_TYPE_REPORT_WINDOW, "transient-for", parent, NULL);
  g_autoptr (GTask) task = fl_widget_task_new (self, self->cancellable, on_composed);

  self->record = record;
  if (host != NULL)
    self->host = fl_trace_diagnosis_ref (host);
  if (diagnosis != NULL) {
    self->diagnosis = fl_diagnosis_ref (diagnosis);
    gtk_label_set_label (self->busy_text, _ ("Shrinking the case…"));
  }
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, compose_in_thread);
  gtk_window_present (GTK_WINDOW (self));
}
