/* What is known of the user's case while it is open in the window. Main thread only. */
#pragma once

#include "fl-document-job.h"
#include "fl-signature.h"

/* It owns all its fields. */
typedef struct {
  char *path; /* Of its file, or a mere name; NULL while nothing is open. */
  gboolean on_disk;
  FlFileKind kind;
  gboolean is_opening; /* Nothing of it has been read yet. */
  guint serial;        /* Changes whenever another file is opened. */
  GPtrArray *drafts;   /* NULL if the file could not be read. */
  guint current;
  FlDraft *draft; /* That one, or what there is of it; may be NULL. */
  GPtrArray *signatures;
  FlOpenedReport *report; /* Until the user has it built. */
  gboolean is_launch;     /* It came from a trace, and the report only stands for that. */
  GError *error;
  guint error_line; /* In the file's text below, or 0. */
  gboolean is_working;
  gboolean locks_form; /* The work may replace the draft, and so lose a change to it. */
  gboolean source_edited;
  gboolean form_edited;
  gboolean has_settings; /* From the command line, so the file does not have them. */
  /* A file that does not parse is edited as a whole, until it has been repaired and saved. This is
   * its text as last read or built; otherwise NULL. */
  char *file_text;
  FlSourceFile *file; /* That the editor's text is the whole of, or NULL. */
  FlReference reference;
} FlDocumentState;

/* Takes over what a finished job has made. */
void fl_document_state_take_results (FlDocumentState *self, FlDocumentJob *job);

/* Takes over @draft. */
void fl_document_state_replace_draft (FlDocumentState *self, guint index, FlDraft *draft);

/* Forgets the file, and keeps only the list of devices. */
void fl_document_state_reset (FlDocumentState *self);
