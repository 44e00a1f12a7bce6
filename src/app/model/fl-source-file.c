#include "fl-source-file.h"

#include "fl-file.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The loader learns the file's encoding and line ends, and the saver writes the new text in them.
 *
 * The saver gets a scratch file, since it would write through a link in place: a character that
 * does not convert, or a full disk, would leave half of the user's file. */
typedef struct {
  char *text;
  const char *charset;
  const GtkSourceEncoding *encoding; /* To save in. */
  GtkSourceFile *file;
  GFile *scratch;
} Encoding;

FlSourceFile *
fl_source_file_new (const char *path, GBytes *bytes, const FlTextForm *form)
{
  FlSourceFile *self = g_new (FlSourceFile, 1);

  *self = (FlSourceFile){ .path = g_strdup (path), .bytes = g_bytes_ref (bytes), .form = *form };
  return self;
}

FlSourceFile *
fl_source_file_read (const char *path, char **text, GError **error)
{
  g_autoptr (GBytes) bytes = fl_file_read (path, FL_MAX_TEXT_BYTES, error);
  FlTextForm form;

  if (bytes == NULL)
    return NULL;
  *text = fl_text_decode (bytes, path, &form, error);
  return *text != NULL ? fl_source_file_new (path, bytes, &form) : NULL;
}

void
fl_source_file_free (FlSourceFile *self)
{
  g_free (self->path);
  g_bytes_unref (self->bytes);
  g_free (self);
}

static void
encoding_free (gpointer data)
{
  Encoding *self = data;

  if (self->scratch != NULL)
    g_file_delete (self->scratch, NULL, NULL);
  g_clear_object (&self->scratch);
  g_object_unref (self->file);
  g_free (self->text);
  g_free (self);
}

/* The loader and the saver hold their buffer weakly, so the task keeps it. */
static GtkSourceBuffer *
add_buffer (GTask *task)
{
  GtkSourceBuffer *buffer = gtk_source_buffer_new (NULL);

  gtk_source_buffer_set_implicit_trailing_newline (buffer, FALSE);
  gtk_text_buffer_set_enable_undo (GTK_TEXT_BUFFER (buffer), FALSE);
  g_object_set_data_full (G_OBJECT (task), "buffer", buffer, g_object_unref);
  return buffer;
}

static void
fail_to_convert (GTask *task)
{
  const Encoding *self = g_task_get_task_data (task);
  gsize good_bytes = 0;
  g_autofree char *converted =
      g_convert (self->text, -1, self->charset, "UTF-8", &good_bytes, NULL, NULL);
  g_autofree char *character = NULL;
  guint line = 1;

  if (converted != NULL) {
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                             _ ("The editor cannot write %s, the encoding of this file."),
                             self->charset);
    return;
  }
  for (gsize i = 0; i < good_bytes; i++)
    line += self->text[i] == '\n';
  character = g_utf8_substring (self->text + good_bytes, 0, 1);
  g_task_return_new_error (
      task, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
      _ ("The character “%s” on line %u does not exist in %s, the encoding of this file."),
      character, line, self->charset);
}

static void
on_scratch_read (GObject *scratch, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;
  GBytes *bytes = g_file_load_bytes_finish (G_FILE (scratch), result, NULL, &error);

  if (bytes != NULL)
    g_task_return_pointer (task, bytes, (GDestroyNotify) g_bytes_unref);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *saver, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  const Encoding *self = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;

  if (gtk_source_file_saver_save_finish (GTK_SOURCE_FILE_SAVER (saver), result, &error))
    g_file_load_bytes_async (self->scratch, NULL, on_scratch_read, g_steal_pointer (&task));
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    fail_to_convert (task);
  else
    g_task_return_error (task, g_steal_pointer (&error));
}

static void
on_loaded (GObject *loader, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  Encoding *self = g_task_get_task_data (task);
  g_autoptr (GtkSourceFileSaver) saver = NULL;
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GError) error = NULL;
  GtkSourceBuffer *buffer;

  /* The encoding is known already, so all that a failure costs is the kind of line end. */
  if (!gtk_source_file_loader_load_finish (GTK_SOURCE_FILE_LOADER (loader), result, &error))
    g_debug ("Could not learn a file's line ends: %s", error->message);
  g_clear_error (&error);

  self->scratch = g_file_new_tmp ("faultline-XXXXXX", &stream, &error);
  if (self->scratch == NULL) {
    g_task_return_error (task, g_steal_pointer (&error));
    return;
  }
  buffer = add_buffer (task);
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (buffer), self->text, -1);
  saver = gtk_source_file_saver_new_with_target (buffer, self->file, self->scratch);
  gtk_source_file_saver_set_encoding (saver, self->encoding);
  gtk_source_file_saver_save_async (saver, G_PRIORITY_DEFAULT, NULL, NULL, NULL, NULL, on_saved,
                                    g_steal_pointer (&task));
}

void
fl_source_file_encode (const FlSourceFile *self, const char *text, gboolean as_utf8,
                       GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (self->bytes);
  g_autoptr (GtkSourceFileLoader) loader = NULL;
  const char *charset = self->form.charset != NULL ? self->form.charset : "UTF-8";
  const GtkSourceEncoding *candidate = gtk_source_encoding_get_from_charset (charset);
  gboolean has_mark = self->form.has_mark && !as_utf8;
  Encoding *encoding = g_new (Encoding, 1);

  *encoding = (Encoding){ .text = g_strconcat (has_mark ? BYTE_ORDER_MARK : "", text, NULL),
                          .charset = charset,
                          .encoding = as_utf8 ? gtk_source_encoding_get_utf8 () : candidate,
                          .file = gtk_source_file_new () };
  g_task_set_task_data (task, encoding, encoding_free);
  if (encoding->encoding == NULL) {
    fail_to_convert (task);
    return;
  }
  loader = gtk_source_file_loader_new_from_stream (add_buffer (task), encoding->file, stream);
  if (candidate != NULL)
    gtk_source_file_loader_set_candidate_encodings (loader,
                                                    &(GSList){ .data = (gpointer) candidate });
  gtk_source_file_loader_load_async (loader, G_PRIORITY_DEFAULT, NULL, NULL, NULL, NULL, on_loaded,
                                     g_steal_pointer (&task));
}

GBytes *
fl_source_file_encode_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
