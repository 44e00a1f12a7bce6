/* The slow part of opening or editing a user's case: reading files and asking the compiler. */
#pragma once

#include "fl-inspect.h"
#include "fl-open-file.h"
#include "fl-reference.h"
#include "fl-source-file.h"

/* All zeros asks for nothing. The job owns every field, and any thread may run or free it. */
typedef struct {
  FlDeviceInfo *device; /* May be NULL for a report. */
  double timeout_seconds;

  char *path; /* To be read, if there are no drafts; a mere name unless it is on disk. */
  gboolean on_disk;
  char *text;          /* Stands for that file's contents. */
  gboolean keeps_text; /* It stays in the editor even if it parses. */
  char *source;        /* Replaces the kernel source. */
  gboolean reread_source;
  GStrv settings;
  char *added_kernel; /* Gets one more launch. */

  /* Given and returned. After a failure they are as far as the job got. */
  FlFileKind kind;
  GPtrArray *drafts;
  guint current;
  GPtrArray *signatures;
  FlReference reference; /* Its devices are given, and own its device. */

  gint64 started_us;
  gboolean is_set_up;     /* The draft has built, and has the settings. */
  FlOpenedReport *report; /* If the file is one; it is then not built. */
  FlDraft *unbuilt;       /* Has the source of a file that could not be read because of it. */
  char *file_text;        /* For the editor to show in place of the kernel, or NULL. */
  FlSourceFile *file;     /* That the editor's text is the whole of, or NULL. */
  GPtrArray *paths;       /* Every file that the case is made from. */
  GError *error;
  guint error_line; /* In the file's text, or 0. */
} FlDocumentJob;

void fl_document_job_run (FlDocumentJob *self, GCancellable *cancellable);
gboolean fl_document_job_needs_device (const FlDocumentJob *self);
void fl_document_job_free (FlDocumentJob *self);
