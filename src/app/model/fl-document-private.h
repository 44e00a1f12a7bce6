/* Shared by fl-document.c and fl-document-save.c. */
#pragma once

#include "fl-document.h"
#include "fl-watch.h"

struct _FlDocument {
  GObject parent_instance;

  FlDocumentState state;
  FlDeviceInfo *device;
  double timeout_seconds;
  char *text;   /* Of a case that has no file. */
  char *source; /* The editor's, if it differs from the file's. */
  gboolean guessed;
  gboolean has_settings;    /* From the command line, so the file does not have them. */
  GHashTable *edited_tests; /* The indexes of the drafts that the form has changed. */
  guint form_edits;         /* Counts them, so that a save can tell if one came meanwhile. */
  gboolean file_changed;    /* On disk, and the user has not said which to keep. */

  /* A new job cancels the last, so every job is asked for these until one has done them. */
  struct {
    gboolean reread_file;
    gboolean reread_source;
    GPtrArray *settings;
    char *added_kernel;
  } pending;

  FlDocumentJob *waiting; /* For a device. */
  GCancellable *working;
  gboolean is_saving;
  FlWatch *watch;
};

/* Puts @draft in place of the one at @index, and takes it over. */
void fl_document_replace_draft (FlDocument *self, guint index, FlDraft *draft);
