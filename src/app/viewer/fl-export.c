#include "fl-export.h"

#include "fl-choose.h"
#include "fl-file.h"
#include "fl-texture.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWidget *anchor;
  FlExportKind kind;
  FlFrame *frame;
  FlSnapshotOptions options;
  FlSession *session;
  GtkSpinButton *count_button;
  guint count;
  char *path;
  GdkTexture *texture;
} Export;

static void
export_free (Export *self)
{
  g_object_unref (self->anchor);
  fl_frame_unref_later (self->frame);
  g_free (self->path);
  g_clear_object (&self->texture);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Export, export_free)

/* NULL once the window has been closed. */
static GtkWindow *
get_window (GtkWidget *anchor)
{
  return GTK_WINDOW (gtk_widget_get_root (anchor));
}

void
fl_export_report_failure (GtkWidget *anchor, const GError *error)
{
  fl_alert (anchor, _ ("Could Not Export"), error->message);
}

/* A folder that does not exist yet, so that nothing is overwritten unasked. */
static char *
dup_fresh_folder (const char *parent, const FlFrame *frame)
{
  g_autofree char *name = fl_snapshot_name (frame);
  g_autofree char *stem = g_build_filename (parent, name, NULL);
  char *path = g_strdup (stem);

  for (guint copy = 2; g_file_test (path, G_FILE_TEST_EXISTS); copy++) {
    g_free (path);
    path = g_strdup_printf ("%s (%u)", stem, copy);
  }
  return path;
}

static GdkTexture *
render_texture (const Export *self)
{
  g_autoptr (cairo_surface_t) image = fl_snapshot_render (self->frame, &self->options);

  return fl_texture_from_image (image);
}

static void
write_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Export *self = data;
  GError *error = NULL;

  if (self->kind == FL_EXPORT_CLIPBOARD)
    self->texture = render_texture (self);
  else if (self->kind == FL_EXPORT_ALL_VIEWS)
    fl_snapshot_save_views (self->frame, &self->options, self->path, "", &error);
  else
    fl_snapshot_save (self->frame, &self->options, self->path, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

void
fl_export_begin_file (GTaskThreadFunc write, GAsyncReadyCallback written, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, written, data);

  /* Closing the window must not cut a file short. */
  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, data, NULL);
  g_task_run_in_thread (task, write);
}

void
fl_export_finish_file (GtkWidget *anchor, GTask *task, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = path != NULL ? g_filename_display_basename (path) : NULL;
  g_autofree char *message = name != NULL ? g_strdup_printf (_ ("Saved “%s”"), name) : NULL;

  g_application_release (g_application_get_default ());
  if (!g_task_propagate_boolean (task, &error))
    fl_export_report_failure (anchor, error);
  else if (message != NULL)
    fl_toast (anchor, message);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (Export) self = data;

  fl_export_finish_file (self->anchor, G_TASK (result), self->path);
  if (self->texture == NULL)
    return;
  gdk_clipboard_set_texture (gtk_widget_get_clipboard (self->anchor), self->texture);
  fl_toast (self->anchor, _ ("Picture copied"));
}

static void
on_place_chosen (const char *path, gpointer data)
{
  g_autoptr (Export) self = data;

  if (path == NULL)
    return;
  self->path = self->kind <= FL_EXPORT_PNG ? g_strdup (path) : dup_fresh_folder (path, self->frame);
  if (self->kind == FL_EXPORT_SEQUENCE)
    fl_session_record (self->session, self->count, &self->options, self->path);
  else
    fl_export_begin_file (write_in_thread, on_written, g_steal_pointer (&self));
}

static void
choose_place (Export *self)
{
  g_autofree char *stem = fl_snapshot_name (self->frame);
  g_autofree char *name = g_strdup_printf ("%s-%s.%s", stem, fl_view_choices[self->options.view].id,
                                           self->kind == FL_EXPORT_PNG ? "png" : "bmp");

  if (self->kind <= FL_EXPORT_PNG)
    fl_choose (self->anchor, _ ("Export Picture"), GTK_FILE_CHOOSER_ACTION_SAVE, name,
               on_place_chosen, self);
  else
    fl_choose (self->anchor, _ ("Export into a New Folder Here"),
               GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, on_place_chosen, self);
}

static void
on_count_chosen (AdwMessageDialog *dialog, const char *response, gpointer data)
{
  g_autoptr (Export) self = data;

  if (!g_str_equal (response, "record") || get_window (self->anchor) == NULL)
    return;
  gtk_spin_button_update (self->count_button);
  self->count = gtk_spin_button_get_value_as_int (self->count_button);
  choose_place (g_steal_pointer (&self));
}

static void
choose_count (Export *self)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (FL_UI_RESOURCE ("fl-record-dialog"));
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));

  self->count_button = GTK_SPIN_BUTTON (gtk_builder_get_object (builder, "count"));
  gtk_window_set_transient_for (dialog, get_window (self->anchor));
  g_signal_connect (dialog, "response", G_CALLBACK (on_count_chosen), self);
  gtk_window_present (dialog);
}

void
fl_export (GtkWidget *anchor, FlExportKind kind, FlFrame *frame, const FlSnapshotOptions *options,
           FlSession *session)
{
  Export *self = g_new (Export, 1);

  *self = (Export){
    .anchor = g_object_ref (anchor),
    .kind = kind,
    .frame = fl_frame_ref (frame),
    .options = *options,
    .session = session,
  };
  if (kind == FL_EXPORT_CLIPBOARD)
    fl_export_begin_file (write_in_thread, on_written, self);
  else if (kind == FL_EXPORT_SEQUENCE)
    choose_count (self);
  else
    choose_place (self);
}
