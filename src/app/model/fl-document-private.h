/* The inside of an FlDocument, for the files that implement fl-document.h. */
#pragma once

#include "fl-document-state.h"
#include "fl-watch.h"

struct _FlDocument {
  GObject parent_instance;

  FlDocumentState state;
  FlDeviceInfo *device;
  double timeout_seconds;
  char *text;               /* Of a case that has no file. */
  char *source;             /* The editor's, if it differs from the file's. */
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

/* Notes that the current test has changes that are not saved. */
void fl_document_note_form_edit (struct _FlDocument *self);
/* Builds the draft as it is. The form stays usable, since a further edit only starts this again. */
void fl_document_build_edited (struct _FlDocument *self);
