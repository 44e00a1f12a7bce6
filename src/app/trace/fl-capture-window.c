#include "fl-capture-window.h"

#include "fl-capture.h"
#include "fl-error.h"
#include "fl-parameter.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>
#include <signal.h>

#define POLL_MS 100

struct _FlCaptureWindow {
  AdwWindow parent_instance;

  FlDeviceList *devices;
  double timeout_seconds;
  GCancellable *cancellable;
  FlCapture *capture;
  guint poll_source; /* While the program runs. */
  gboolean asked_to_stop;
  guint notes_shown;

  GtkWidget *start_button;
  GtkWidget *stop_button;
  GtkWidget *form;
  GtkEditable *command_row;
  GtkEditable *working_row;
  GtkEditable *folder_row;
  GtkEditable *kernel_row;
  GtkEditable *launch_row;
  GtkSpinner *spinner;
  GtkLabel *status;
  GtkListBox *case_list;
  GtkListBox *note_list;
};

G_DEFINE_FINAL_TYPE (FlCaptureWindow, fl_capture_window, ADW_TYPE_WINDOW)

static void
show_state (FlCaptureWindow *self, gboolean busy, const char *text)
{
  fl_widget_set_usable (self->form, !busy);
  gtk_widget_set_visible (self->start_button, !busy);
  gtk_widget_set_visible (self->stop_button, self->poll_source != 0);
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), busy);
  gtk_spinner_set_spinning (self->spinner, busy);
  fl_label_update (self->status, text);
}

static AdwActionRow *
add_row (GtkListBox *list, const char *title, const char *subtitle)
{
  g_autofree char *first = g_markup_escape_text (title, -1),
                  *second = g_markup_escape_text (subtitle, -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", first, "subtitle", second, NULL);

  gtk_list_box_append (list, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (list), TRUE);
  return row;
}

static void
show_new_notes (FlCaptureWindow *self)
{
  GPtrArray *notes = fl_capture_get_notes (self->capture);

  for (; self->notes_shown < notes->len; self->notes_shown++) {
    const FlCaptureNote *note = g_ptr_array_index (notes, self->notes_shown);
    GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, NULL);

    fl_image_show_status (GTK_IMAGE (icon),
                          note->is_mistake ? FL_STATUS_ERROR : FL_STATUS_UNVERIFIED);
    adw_action_row_add_prefix (add_row (self->note_list, note->text, ""), icon);
  }
}

static void
on_finished (GObject *source, GAsyncResult *result, gpointer window)
{
  g_autoptr (FlCaptureWindow) self = window;
  g_autofree char *summary = fl_capture_summarise (self->capture);
  g_autofree char *text = g_strdup_printf (_ ("%s The program’s exit status was %d."), summary,
                                           fl_capture_get_exit_status (self->capture));
  GPtrArray *cases = fl_capture_get_cases (self->capture);

  if (g_cancellable_is_cancelled (self->cancellable))
    return;
  for (guint i = 0; i < cases->len; i++) {
    const FlCapturedCase *saved = g_ptr_array_index (cases, i);
    g_autofree char *name = g_filename_display_basename (saved->path);
    AdwActionRow *row =
        add_row (self->case_list, name, saved->has_outputs ? "" : _ ("It did not finish"));

    gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
    adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
  }
  show_new_notes (self);
  show_state (self, FALSE, text);
}

static void
finish_in_thread (GTask *task, gpointer source, gpointer window, GCancellable *cancellable)
{
  FlCaptureWindow *self = window;

  fl_capture_finish (self->capture, self->devices, self->timeout_seconds, cancellable);
  g_task_return_boolean (task, TRUE);
}

static gboolean
on_poll (gpointer data)
{
  FlCaptureWindow *self = data;
  gboolean running = fl_capture_poll (self->capture);
  guint count = fl_capture_get_cases (self->capture)->len;
  g_autofree char *text = g_strdup_printf (
      ngettext ("Running; %u launch saved so far.", "Running; %u launches saved so far.", count),
      count);
  g_autoptr (GTask) task = NULL;

  self->poll_source = running ? self->poll_source : 0;
  show_new_notes (self);
  show_state (self, TRUE, running ? text : _ ("Building…"));
  if (running)
    return G_SOURCE_CONTINUE;
  task = fl_widget_task_new (self, self->cancellable, on_finished);
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, finish_in_thread);
  return G_SOURCE_REMOVE;
}

static char *
dup_field (GtkEditable *row)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (row)));
}

static FlCapture *
start (FlCaptureWindow *self, GError **error)
{
  g_autofree char *working = dup_field (self->working_row), *typed = dup_field (self->folder_row);
  g_autofree char *kernel = dup_field (self->kernel_row), *launch = dup_field (self->launch_row);
  g_autofree char *whole = g_canonicalize_filename (working, NULL),
                  *folder = g_canonicalize_filename (typed, whole);
  g_auto (GStrv) command = NULL;
  guint64 number;

  if (!g_shell_parse_argv (gtk_editable_get_text (self->command_row), NULL, &command, NULL)) {
    fl_fail (error, FL_ERROR_INPUT, _ ("Type the program’s command, with its quotes closed."));
    return NULL;
  }
  if (!fl_option_parse_count (_ ("Launch number"), launch, 1, G_MAXINT64, &number, error))
    return NULL;
  return fl_capture_start (&(FlCaptureOptions){ command, folder, whole,
                                                *kernel != '\0' ? (char *[]){ kernel, NULL } : NULL,
                                                (char *[]){ launch, NULL },
                                                FL_DEFAULT_CAPTURE_BYTES },
                           error);
}

static void
on_start (FlCaptureWindow *self)
{
  g_autoptr (GError) error = NULL;

  fl_list_box_empty (self->case_list);
  fl_list_box_empty (self->note_list);
  gtk_widget_set_visible (GTK_WIDGET (self->case_list), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->note_list), FALSE);
  g_clear_pointer (&self->capture, fl_capture_free);
  self->notes_shown = 0;
  self->asked_to_stop = FALSE;
  self->capture = start (self, &error);
  if (self->capture != NULL)
    self->poll_source = g_timeout_add (POLL_MS, on_poll, self);
  show_state (self, error == NULL, error != NULL ? error->message : "");
}

static void
on_stop (FlCaptureWindow *self)
{
  fl_capture_signal (self->capture, self->asked_to_stop ? SIGKILL : SIGTERM);
  self->asked_to_stop = TRUE;
}

static void
on_case_activated (FlCaptureWindow *self, GtkListBoxRow *row)
{
  const FlCapturedCase *saved =
      g_ptr_array_index (fl_capture_get_cases (self->capture), gtk_list_box_row_get_index (row));

  g_action_group_activate_action (G_ACTION_GROUP (gtk_window_get_transient_for (GTK_WINDOW (self))),
                                  "open-path", g_variant_new_bytestring (saved->path));
}

/* A running task keeps the window from being disposed of. */
static void
fl_capture_window_unrealize (GtkWidget *widget)
{
  FlCaptureWindow *self = FL_CAPTURE_WINDOW (widget);

  g_cancellable_cancel (self->cancellable);
  if (self->poll_source != 0)
    on_stop (self);
  g_clear_handle_id (&self->poll_source, g_source_remove);

  GTK_WIDGET_CLASS (fl_capture_window_parent_class)->unrealize (widget);
}

static void
fl_capture_window_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CAPTURE_WINDOW);

  G_OBJECT_CLASS (fl_capture_window_parent_class)->dispose (object);
}

static void
fl_capture_window_finalize (GObject *object)
{
  FlCaptureWindow *self = FL_CAPTURE_WINDOW (object);

  g_clear_pointer (&self->capture, fl_capture_free);
  fl_device_list_unref (self->devices);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (fl_capture_window_parent_class)->finalize (object);
}

static void
fl_capture_window_class_init (FlCaptureWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_capture_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = fl_capture_window_finalize;
  widget_class->unrealize = fl_capture_window_unrealize;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-capture-window"));
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, start_button);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, form);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, command_row);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, working_row);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, folder_row);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, kernel_row);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, launch_row);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, status);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, case_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaptureWindow, note_list);
  gtk_widget_class_bind_template_callback (widget_class, on_start);
  gtk_widget_class_bind_template_callback (widget_class, on_stop);
  gtk_widget_class_bind_template_callback (widget_class, on_case_activated);
}

static void
fl_capture_window_init (FlCaptureWindow *self)
{
  g_autofree char *here = g_get_current_dir (), *shown = g_filename_display_name (here);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();
  gtk_editable_set_text (self->working_row, shown);
  gtk_editable_set_text (self->folder_row, "captured");
  gtk_editable_set_text (self->launch_row, "1");
  for (GtkWidget *row = gtk_widget_get_first_child (self->form); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    fl_widget_set_accessible_label (gtk_editable_get_delegate (GTK_EDITABLE (row)),
                                    adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)));
  g_signal_connect_swapped (self->command_row, "entry-activated", G_CALLBACK (on_start), self);
}

void
fl_capture_window_present (GtkWindow *parent, FlDeviceList *devices, double timeout_seconds)
{
  FlCaptureWindow *self = g_object_new (FL_TYPE_CAPTURE_WINDOW, "transient-for", parent, NULL);

  self->devices = fl_device_list_ref (devices);
  self->timeout_seconds = timeout_seconds;
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->command_row));
}
