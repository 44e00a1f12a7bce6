#include "fl-checkup-window.h"

#include "fl-checkup-answer-view.h"
#include "fl-checkup-answer.h"
#include "fl-checkup-files.h"
#include "fl-checkup-list.h"
#include "fl-checkup-progress.h"
#include "fl-checkup-setup.h"
#include "fl-checkup-text.h"
#include "fl-choose.h"
#include "fl-help-window.h"
#include "fl-properties.h"
#include "fl-question.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Stopping a check-up that has run for longer loses more than a slip of the hand should. */
#define SECONDS_WORTH_A_QUESTION 60

struct _FlCheckupWindow {
  AdwWindow parent_instance;

  double timeout_seconds;
  FlCheckupTask *task;    /* The latest, or NULL. */
  FlCheckupRecord *shown; /* On the answer's page, or NULL. */
  gboolean shows_task;    /* That record is the task's. */
  gboolean came_from_list;
  gboolean is_stopping;
  GtkWindow *question; /* Weak. */
  GtkWindow *closing;  /* What to close if the question is answered with yes; or NULL. */

  AdwWindowTitle *title;
  GtkWidget *back_button;
  GtkWidget *list_button;
  GtkWidget *stop_button;
  GtkWidget *answer_buttons;
  GtkLabel *problem;
  GtkStack *pages;
  FlCheckupSetup *setup;
  FlCheckupProgress *progress;
  FlCheckupAnswerView *answer;
  FlCheckupList *list;
};

G_DEFINE_FINAL_TYPE (FlCheckupWindow, fl_checkup_window, ADW_TYPE_WINDOW)

static guint starting_signal;
static guint opened_signal;

static gboolean
is_running (FlCheckupWindow *self)
{
  return self->task != NULL && !fl_checkup_task_is_over (self->task);
}

static gboolean
shows_page (FlCheckupWindow *self, gpointer page)
{
  return gtk_stack_get_visible_child (self->pages) == page;
}

static void
update_problem (FlCheckupWindow *self)
{
  gboolean is_about_task =
      shows_page (self, self->progress) || (shows_page (self, self->answer) && self->shows_task);

  fl_label_show (self->problem,
                 is_about_task ? fl_checkup_task_get_save_problem (self->task) : NULL);
}

/* Whoever has just got an answer wonders whether it is safe to close it. */
static char *
write_subtitle (FlCheckupWindow *self, gpointer page)
{
  if (page != self->answer)
    return g_strdup ("");
  if (self->shows_task && fl_checkup_task_get_save_problem (self->task) == NULL)
    return g_strdup (_ ("Kept under Past Results"));
  return fl_checkup_describe_start (self->shown);
}

static void
show_page (FlCheckupWindow *self, gpointer page)
{
  g_autofree char *subtitle = write_subtitle (self, page);

  /* Otherwise GTK hands the focus to whichever button comes next, such as Stop. */
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  gtk_stack_set_visible_child (self->pages, page);
  adw_window_title_set_title (self->title,
                              page == self->list ? _ ("Past Results") : _ ("Check-up"));
  adw_window_title_set_subtitle (self->title, subtitle);
  gtk_widget_set_visible (self->back_button, page == self->answer || page == self->list);
  gtk_widget_set_visible (self->list_button, page == self->setup);
  gtk_widget_set_visible (self->stop_button, page == self->progress);
  gtk_widget_set_visible (self->answer_buttons, page == self->answer);
  update_problem (self);
}

static void
show_answer (FlCheckupWindow *self, const FlCheckupRecord *record, gboolean is_of_task)
{
  g_clear_pointer (&self->shown, fl_checkup_record_free);
  self->shown = fl_checkup_record_copy (record);
  self->shows_task = is_of_task;
  self->came_from_list = shows_page (self, self->list);
  fl_checkup_answer_view_show (self->answer, self->shown, is_of_task);
  show_page (self, self->answer);
}

static void
withdraw_question (FlCheckupWindow *self)
{
  GtkWindow *question = self->question;

  g_clear_weak_pointer (&self->question);
  if (question == NULL)
    return;
  g_signal_handlers_disconnect_by_data (question, self);
  gtk_window_destroy (question);
}

static void
on_task_changed (FlCheckupWindow *self)
{
  if (is_running (self)) {
    fl_checkup_progress_update (self->progress, self->task);
    update_problem (self);
    return;
  }
  withdraw_question (self);
  show_answer (self, fl_checkup_task_get_record (self->task), TRUE);
}

static void
on_start (FlCheckupWindow *self)
{
  FlCheckupOptions options = { .timeout_seconds = self->timeout_seconds };

  if (is_running (self))
    return;
  g_signal_emit (self, starting_signal, 0);
  fl_checkup_setup_get_options (self->setup, &options);
  g_clear_object (&self->task);
  self->task = fl_checkup_task_start (gtk_window_get_transient_for (GTK_WINDOW (self)), &options);
  self->is_stopping = FALSE;
  g_ptr_array_unref (options.devices);
  fl_connect (self->task, "changed", on_task_changed, self);
  fl_checkup_progress_update (self->progress, self->task);
  show_page (self, self->progress);
}

static void
stop (FlCheckupWindow *self)
{
  self->is_stopping = TRUE;
  fl_checkup_task_stop (self->task);
}

static void
on_stop_confirmed (FlCheckupWindow *self)
{
  stop (self);
  if (self->closing != NULL)
    gtk_window_close (self->closing);
}

static void
ask_to_stop (FlCheckupWindow *self, GtkWindow *closing)
{
  AdwMessageDialog *question = fl_question_new (
      GTK_WINDOW (self), _ ("Stop the Check-up?"),
      _ ("What it has found so far is kept, but a check-up that was stopped is not a pass and "
         "cannot be continued."),
      _ ("_Keep Testing"));

  withdraw_question (self);
  self->closing = closing;
  fl_question_offer_to_discard (question, _ ("_Stop Testing"));
  adw_message_dialog_set_default_response (question, "close");
  fl_connect (question, "response::discard", on_stop_confirmed, self);
  g_set_weak_pointer (&self->question, GTK_WINDOW (question));
  gtk_window_present (self->question);
}

static void
on_stop_clicked (FlCheckupWindow *self)
{
  if (fl_checkup_task_get_record (self->task)->seconds < SECONDS_WORTH_A_QUESTION)
    stop (self);
  else
    ask_to_stop (self, NULL);
}

gboolean
fl_checkup_window_may_close (FlCheckupWindow *self, GtkWindow *closing)
{
  if (!is_running (self) || self->is_stopping)
    return TRUE;
  ask_to_stop (self, closing);
  return FALSE;
}

static gboolean
on_close_request (FlCheckupWindow *self)
{
  if (!fl_checkup_window_may_close (self, GTK_WINDOW (self)))
    return GDK_EVENT_STOP;
  /* The answer of its own check-up stays, so that one test after another can be opened. */
  if (shows_page (self, self->list) || (shows_page (self, self->answer) && !self->shows_task))
    show_page (self, self->setup);
  return GDK_EVENT_PROPAGATE;
}

/* A good run can be repeated; a bad one may not recur, so its frame is shown. */
static void
on_test_chosen (FlCheckupWindow *self, guint device, guint test)
{
  FlCheckupResult result = *fl_checkup_task_get_result (self->task, device, test);

  if (result.totals.cells_wrong == 0)
    result.frame = NULL;
  g_signal_emit (self, opened_signal, 0, &result);
}

static void
on_listed (GtkWindow *window, gpointer entries, const GError *error)
{
  FlCheckupWindow *self = FL_CHECKUP_WINDOW (window);

  fl_checkup_list_show (self->list, entries);
  if (!is_running (self))
    show_page (self, self->list);
}

static void
on_list_clicked (FlCheckupWindow *self)
{
  fl_checkup_files_list (GTK_WINDOW (self), on_listed);
}

static void
on_deleted (GtkWindow *window, gpointer id, const GError *error)
{
  if (id != NULL)
    fl_checkup_list_remove (FL_CHECKUP_WINDOW (window)->list, id);
  else
    fl_alert (GTK_WIDGET (window), _ ("Could Not Delete the Result"), error->message);
}

static void
on_delete (FlCheckupWindow *self, const char *id)
{
  fl_checkup_files_delete (GTK_WINDOW (self), id, on_deleted);
}

static void
on_back_clicked (FlCheckupWindow *self)
{
  if (shows_page (self, self->answer) && self->came_from_list)
    show_page (self, self->list);
  else
    show_page (self, self->setup);
}

static void
on_opened (GtkWindow *window, gpointer record, const GError *error)
{
  FlCheckupWindow *self = FL_CHECKUP_WINDOW (window);
  GtkWindow *in_sight =
      gtk_widget_get_visible (GTK_WIDGET (window)) ? window : gtk_window_get_transient_for (window);

  if (record == NULL) {
    fl_alert (GTK_WIDGET (in_sight), _ ("Could Not Open the Check-up"), error->message);
  } else if (!is_running (self)) {
    show_answer (self, record, FALSE);
    gtk_window_present (window);
  }
}

void
fl_checkup_window_open_stored (FlCheckupWindow *self, const char *id)
{
  fl_checkup_files_open (GTK_WINDOW (self), id, on_opened);
}

void
fl_checkup_window_open_file (FlCheckupWindow *self, const char *path)
{
  fl_checkup_files_import (GTK_WINDOW (self), path, on_opened);
}

static void
on_copy_clicked (FlCheckupWindow *self)
{
  g_autofree char *text = fl_checkup_record_to_text (self->shown);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  fl_toast (GTK_WIDGET (self->pages), _ ("The result was copied"));
}

static void
on_exported (GtkWindow *window, gpointer path, const GError *error)
{
  GtkWidget *pages = GTK_WIDGET (FL_CHECKUP_WINDOW (window)->pages);

  if (path != NULL)
    fl_toast (pages, _ ("The result was exported"));
  else
    fl_alert (pages, _ ("Could Not Export the Check-up"), error->message);
}

static void
on_path_chosen (const char *path, gpointer data)
{
  FlCheckupWindow *self = data;

  if (path != NULL)
    fl_checkup_files_export (GTK_WINDOW (self), self->shown, path, on_exported);
}

static void
on_export_clicked (FlCheckupWindow *self)
{
  g_autoptr (GDateTime) start = fl_checkup_record_get_start (self->shown);
  g_autofree char *name = g_date_time_format (start, "checkup-%Y%m%d-%H%M.zip");

  fl_choose (GTK_WIDGET (self->pages), _ ("Export the Check-up"), GTK_FILE_CHOOSER_ACTION_SAVE,
             name, on_path_chosen, self);
}

static gboolean
on_help_key (GtkWidget *window, GVariant *arguments, gpointer data)
{
  fl_help_window_present (gtk_window_get_transient_for (GTK_WINDOW (window)), FL_HELP_CHECKUP);
  return GDK_EVENT_STOP;
}

FlCheckupWindow *
fl_checkup_window_new (GtkWindow *parent, FlWorkspace *workspace)
{
  FlCheckupWindow *self = g_object_new (FL_TYPE_CHECKUP_WINDOW, "transient-for", parent, NULL);

  self->timeout_seconds = fl_workspace_get_timeout_seconds (workspace);
  fl_checkup_setup_set_devices (self->setup, fl_workspace_get_devices (workspace));
  show_page (self, self->setup);
  return self;
}

static void
fl_checkup_window_dispose (GObject *object)
{
  FlCheckupWindow *self = FL_CHECKUP_WINDOW (object);

  withdraw_question (self);
  if (self->task != NULL) {
    g_signal_handlers_disconnect_by_data (self->task, self);
    fl_checkup_task_stop (self->task);
  }
  g_clear_object (&self->task);
  g_clear_pointer (&self->shown, fl_checkup_record_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CHECKUP_WINDOW);

  G_OBJECT_CLASS (fl_checkup_window_parent_class)->dispose (object);
}

static void
fl_checkup_window_class_init (FlCheckupWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_checkup_window_dispose;

  starting_signal = fl_signal_new ("starting", FL_TYPE_CHECKUP_WINDOW);
  opened_signal = g_signal_new ("opened", FL_TYPE_CHECKUP_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F1, 0, on_help_key, NULL);

  g_type_ensure (FL_TYPE_CHECKUP_ANSWER_VIEW);
  g_type_ensure (FL_TYPE_CHECKUP_LIST);
  g_type_ensure (FL_TYPE_CHECKUP_PROGRESS);
  g_type_ensure (FL_TYPE_CHECKUP_SETUP);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-checkup-window"));
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, title);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, back_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, list_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, answer_buttons);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, problem);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, setup);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, answer);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupWindow, list);
  gtk_widget_class_bind_template_callback (widget_class, fl_checkup_window_open_stored);
  gtk_widget_class_bind_template_callback (widget_class, on_back_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_close_request);
  gtk_widget_class_bind_template_callback (widget_class, on_copy_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_delete);
  gtk_widget_class_bind_template_callback (widget_class, on_export_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_list_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_start);
  gtk_widget_class_bind_template_callback (widget_class, on_stop_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_test_chosen);
}

static void
fl_checkup_window_init (FlCheckupWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
