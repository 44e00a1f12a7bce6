/* Opens whatever file a user names: a case, OpenCL C, a .sim, piglit's tests or a bug report. The
 * command line and the window both come here. Any thread may call it, and it may wait for a worker.
 * fl_draft_set_up() then makes a draft ready to run. */
#pragma once

#include "fl-report.h"
#include "fl-text-file.h"

typedef enum {
  FL_FILE_IMPORT, /* A .sim, piglit's tests, a report, or a file that could not be read. */
  FL_FILE_KERNEL, /* Plain OpenCL C. */
  FL_FILE_CASE,
} FlFileKind;

/* It borrows its fields. */
typedef struct {
  const char *path;
  const char *text;      /* Stands for the file's contents; or NULL. */
  gboolean has_no_file;  /* The path is a mere name, and nothing lies beside it. */
  const char *options;   /* Are added to each program's; or NULL. */
  GStrv settings;        /* Only test=NUMBER counts here; or NULL. */
  FlInspectFunc inspect; /* A report is opened without it. */
  gpointer inspect_data;
} FlOpenRequest;

/* It owns its fields. After a failure they are as far as opening got, and the rest are NULL. */
typedef struct {
  FlFileKind kind;
  char *text;             /* Of any file but a report. */
  GBytes *bytes;          /* That the text was decoded from. */
  FlTextForm form;        /* Of those. */
  GPtrArray *drafts;      /* One for each case in the file. */
  FlOpenedReport *report; /* If the file is one. */
} FlOpenedFile;

/* @file begins as zeros, and the caller clears it in any case. */
gboolean fl_open_file (const FlOpenRequest *request, FlOpenedFile *file, GError **error);
void fl_opened_file_clear (FlOpenedFile *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlOpenedFile, fl_opened_file_clear)
