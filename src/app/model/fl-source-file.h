/* The file that the editor's text is the whole of. It remembers how the file was written, so that
 * the text can be saved in the same encoding and with the same line ends. */
#pragma once

#include "fl-text-file.h"

typedef struct {
  char *path;
  GBytes *bytes; /* As they were read or last written. */
  FlTextForm form;
} FlSourceFile;

/* Blocks; any thread may call it. On success the caller owns @text too. */
FlSourceFile *fl_source_file_read (const char *path, char **text, GError **error);
FlSourceFile *fl_source_file_new (const char *path, GBytes *bytes, const FlTextForm *form);
void fl_source_file_free (FlSourceFile *self);

/* Gives the bytes that would stand for @text in that file, which is left alone. With @as_utf8 only
 * its line ends are kept. Main thread only. Fails with G_IO_ERROR_INVALID_DATA if the encoding
 * cannot hold the text. */
void fl_source_file_encode (const FlSourceFile *self, const char *text, gboolean as_utf8,
                            GAsyncReadyCallback callback, gpointer data);
GBytes *fl_source_file_encode_finish (GAsyncResult *result, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlSourceFile, fl_source_file_free)
