/* Decides which files a document's edits go to, and writes them. Main thread only. */
#pragma once

#include "fl-document.h"

/* Whether there is anything to save, under any name. */
gboolean fl_document_has_contents (FlDocument *self);
/* Whether saving needs a name, since the files that it came from can hold none of the edits. */
gboolean fl_document_needs_new_file (FlDocument *self);
/* A name to offer for that; the caller frees it. */
char *fl_document_suggest_name (FlDocument *self);

/* Saves to @path, as OpenCL C or as a case by its ending; or for NULL, to the files that it came
 * from. Edits that those files cannot hold stay marked as edits. The document must be settled.
 *
 * Fails with G_IO_ERROR_INVALID_DATA if the source's encoding cannot hold its text; @as_utf8 then
 * changes the encoding. */
void fl_document_save (FlDocument *self, const char *path, gboolean as_utf8,
                       GAsyncReadyCallback callback, gpointer data);
gboolean fl_document_save_finish (GAsyncResult *result, GError **error);
