/* Saves the launches of a capture as cases in a folder, while the program runs. A case is whole or
 * absent, and replaces no other. It belongs to the capture's thread, and waits for the parser. */
#pragma once

#include "fl-capture.h"

#define FL_DEFAULT_FOLDER_BYTES ((guint64) 1 << 30)

typedef struct {
  char *kernel;
  guint number; /* Among its kernel's launches. */
  char *path;
  gboolean has_outputs;
} FlSavedCase;

typedef struct _FlCaseFolder FlCaseFolder;

/* Makes the folder, and fails if it cannot be written. @max_bytes is for all contents. */
FlCaseFolder *fl_case_folder_new (const char *path, guint64 max_bytes, double timeout_seconds,
                                  GError **error);
void fl_case_folder_free (FlCaseFolder *self);

/* Saves what has been recorded since. What cannot be saved becomes a note of @capture. */
void fl_case_folder_update (FlCaseFolder *self, FlCapture *capture, gboolean has_ended);

/* An array of FlSavedCase, which the folder owns. */
GPtrArray *fl_case_folder_get_cases (FlCaseFolder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCaseFolder, fl_case_folder_free)
