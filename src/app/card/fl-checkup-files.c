#include "fl-checkup-files.h"

#include "fl-checkup-archive.h"
#include "fl-widgets.h"

typedef struct {
  char *name;              /* An id or a path; or NULL. */
  FlCheckupRecord *record; /* Or NULL. */
  GDestroyNotify free_result;
  FlCheckupFilesFunc done;
} Request;

static void
request_free (gpointer data)
{
  Request *self = data;

  g_free (self->name);
  g_clear_pointer (&self->record, fl_checkup_record_free);
  g_free (self);
}

static void
give (GTask *task, gpointer result, GError *error)
{
  const Request *request = g_task_get_task_data (task);

  if (result != NULL)
    g_task_return_pointer (task, result, request->free_result);
  else
    g_task_return_error (task, error);
}

static gboolean
is_destroyed (GtkWindow *window)
{
  return !g_list_store_find (G_LIST_STORE (gtk_window_get_toplevels ()), window, NULL);
}

static void
on_done (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autoptr (GtkWindow) window = data;
  const Request *request = g_task_get_task_data (G_TASK (task));
  g_autoptr (GError) error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (task), &error);

  if (!is_destroyed (window))
    request->done (window, result, error);
  if (result != NULL)
    request->free_result (result);
  if (request->record != NULL)
    g_application_release (g_application_get_default ());
}

/* Takes over what @request points to. */
static void
start (GtkWindow *window, GTaskThreadFunc work, const Request *request)
{
  g_autoptr (GTask) task = fl_widget_task_new (GTK_WIDGET (window), NULL, on_done);

  g_task_set_task_data (task, g_memdup2 (request, sizeof *request), request_free);
  g_task_run_in_thread (task, work);
}

static void
list (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  give (task, fl_checkup_store_list (), NULL);
}

void
fl_checkup_files_list (GtkWindow *window, FlCheckupFilesFunc done)
{
  start (window, list,
         &(Request){ .free_result = (GDestroyNotify) g_ptr_array_unref, .done = done });
}

static void
open_stored (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  FlCheckupRecord *record = fl_checkup_store_open (request->name, &error);

  give (task, record, error);
}

void
fl_checkup_files_open (GtkWindow *window, const char *id, FlCheckupFilesFunc done)
{
  start (window, open_stored,
         &(Request){ .name = g_strdup (id),
                     .free_result = (GDestroyNotify) fl_checkup_record_free,
                     .done = done });
}

static void
open_file (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  FlCheckupRecord *record = fl_checkup_import (request->name, &error);

  give (task, record, error);
}

void
fl_checkup_files_import (GtkWindow *window, const char *path, FlCheckupFilesFunc done)
{
  start (window, open_file,
         &(Request){ .name = g_strdup (path),
                     .free_result = (GDestroyNotify) fl_checkup_record_free,
                     .done = done });
}

static void
delete_stored (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  gboolean is_deleted = fl_checkup_store_delete (request->name, &error);

  give (task, is_deleted ? g_strdup (request->name) : NULL, error);
}

void
fl_checkup_files_delete (GtkWindow *window, const char *id, FlCheckupFilesFunc done)
{
  start (window, delete_stored,
         &(Request){ .name = g_strdup (id), .free_result = g_free, .done = done });
}

static void
write_archive (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  gboolean is_written = fl_checkup_export (request->record, request->name, &error);

  give (task, is_written ? g_strdup (request->name) : NULL, error);
}

void
fl_checkup_files_export (GtkWindow *window, const FlCheckupRecord *record, const char *path,
                         FlCheckupFilesFunc done)
{
  g_application_hold (g_application_get_default ());
  start (window, write_archive,
         &(Request){ .name = g_strdup (path),
                     .record = fl_checkup_record_copy (record),
                     .free_result = g_free,
                     .done = done });
}
