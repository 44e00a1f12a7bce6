/* The slow part of opening or editing a user's case: reading files and asking the compiler. */
#pragma once

#include "fl-inspect.h"
#include "fl-report.h"
#include "fl-text-file.h"

/* All zeros asks for nothing. The job owns every field. */
typedef struct {
  FlDeviceInfo *device; /* May be NULL for a report. */
  double timeout_seconds;

  char *path;   /* To be read, if there are no drafts; or else the name of the next. */
  char *text;   /* Stands for that file's contents. */
  char *source; /* Replaces the kernel source. */
  gboolean reread_source;
  GStrv settings;
  char *added_kernel; /* Gets one more launch. */
  char *twin_path;

  /* Given and returned. After a failure they are as far as the job got. */
  GPtrArray *drafts;
  guint current;
  gboolean guessed; /* The launch follows the kernel when that changes. */
  GPtrArray *signatures;

  FlOpenedReport *report; /* If the file is one; it is then not built. */
  FlCase *unbuilt;        /* Has the source of a file that could not be read because of it. */
  FlCase *twin;
  GPtrArray *paths; /* Every file that the case is made from. */
  GError *error;
} FlDocumentJob;

void fl_document_job_run (FlDocumentJob *self, GCancellable *cancellable);
gboolean fl_document_job_needs_device (const FlDocumentJob *self);
void fl_document_job_free (FlDocumentJob *self);
