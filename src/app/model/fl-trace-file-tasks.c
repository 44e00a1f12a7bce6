#include "fl-trace-file-tasks.h"

#include "fl-file.h"

typedef struct {
  FlTrace *trace;
  char *path;
} Copy;

static void
open_in_thread (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  FlTrace *trace = fl_trace_open (path, &error);

  if (trace != NULL)
    g_task_return_pointer (task, trace, (GDestroyNotify) fl_trace_unref);
  else
    g_task_return_error (task, error);
}

void
fl_trace_open_async (const char *path, GCancellable *cancellable, GAsyncReadyCallback callback,
                     gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);

  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, open_in_thread);
}

FlTrace *
fl_trace_open_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
copy_free (gpointer data)
{
  Copy *self = data;

  fl_trace_unref (self->trace);
  g_free (self->path);
  g_free (self);
}

/* From the file that is open, since its name may be gone or be another file's by now. */
static gboolean
write_trace (const Copy *self, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (self->trace->file.fd, FALSE, error);
  g_autoptr (GBytes) contents = NULL;

  if (file == NULL)
    return FALSE;
  contents = g_mapped_file_get_bytes (file);
  return fl_file_replace (self->path, contents, error);
}

static void
copy_in_thread (GTask *task, gpointer source, gpointer copy, GCancellable *cancellable)
{
  GError *error = NULL;

  if (write_trace (copy, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
fl_trace_copy_async (FlTrace *trace, const char *path, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  Copy *self = g_new (Copy, 1);

  *self = (Copy){ .trace = fl_trace_ref (trace), .path = g_strdup (path) };
  g_task_set_task_data (task, self, copy_free);
  g_task_run_in_thread (task, copy_in_thread);
}

gboolean
fl_trace_copy_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
