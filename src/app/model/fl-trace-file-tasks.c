#include "fl-trace-file-tasks.h"

#include <errno.h>
#include <unistd.h>

#define BLOCK_BYTES (1 << 20)

typedef struct {
  FlTrace *trace;
  GFile *destination;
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
  g_object_unref (self->destination);
  g_free (self);
}

/* From the file that is open, since its name may be gone or be another file's by now. */
static gboolean
write_trace (const FlTrace *trace, GOutputStream *stream, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_BYTES);
  off_t offset = 0;

  while (TRUE) {
    ssize_t count = pread (trace->file.fd, block, BLOCK_BYTES, offset);

    if (count == 0)
      return g_output_stream_close (stream, NULL, error);
    if (count < 0)
      return fl_fail (error, FL_ERROR_INPUT, "%s.", g_strerror (errno));
    if (!g_output_stream_write_all (stream, block, count, NULL, NULL, error))
      return FALSE;
    offset += count;
  }
}

/* GIO renames a new file over an earlier one on closing, unless that is cancelled. */
static void
give_up (GFile *destination, GOutputStream *stream, gboolean is_new)
{
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();

  g_cancellable_cancel (cancelled);
  g_output_stream_close (stream, cancelled, NULL);
  if (is_new)
    g_file_delete (destination, NULL, NULL);
}

static void
copy_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Copy *self = data;
  gboolean is_new = !g_file_query_exists (self->destination, NULL);
  GError *error = NULL;
  g_autoptr (GOutputStream) stream = G_OUTPUT_STREAM (
      g_file_replace (self->destination, NULL, FALSE, G_FILE_CREATE_NONE, NULL, &error));

  if (stream != NULL && !write_trace (self->trace, stream, &error))
    give_up (self->destination, stream, is_new);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

void
fl_trace_copy_async (FlTrace *trace, const char *path, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  Copy *self = g_new (Copy, 1);

  *self = (Copy){ .trace = fl_trace_ref (trace), .destination = g_file_new_for_path (path) };
  g_task_set_task_data (task, self, copy_free);
  g_task_run_in_thread (task, copy_in_thread);
}

gboolean
fl_trace_copy_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
