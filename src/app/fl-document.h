/* The user's own case while it is open in the window.
 *
 * Signals: "working" when it begins to read or build; "built" when that has ended, well or not;
 * "edited" when it can run again with no build; "outdated" when a file has changed on disk and
 * reading it would lose edits. */
#pragma once

#include "fl-oracle.h"
#include "fl-report.h"
#include "fl-signature.h"

#define FL_TYPE_DOCUMENT (fl_document_get_type ())
G_DECLARE_FINAL_TYPE (FlDocument, fl_document, FL, DOCUMENT, GObject)

/* Valid until the next signal. */
typedef struct {
  char *path; /* Of its file, or a mere name; NULL while nothing is open. */
  gboolean on_disk;
  guint serial;      /* Changes whenever another file is opened. */
  GPtrArray *drafts; /* NULL if the file could not be read. */
  guint current;
  FlCase *draft; /* That one, or what there is of it; may be NULL. */
  GPtrArray *signatures;
  FlOpenedReport *report; /* Until the user has it built. */
  GError *error;
  gboolean is_working;
  gboolean source_edited;
  gboolean form_edited;
  char *twin_path;
  FlReference reference;
} FlDocumentState;

const FlDocumentState *fl_document_get_state (FlDocument *self);
/* Work waits until there is a device. */
void fl_document_set_device (FlDocument *self, FlDeviceList *devices, FlDeviceInfo *device,
                             double timeout_seconds);

/* With @text, @path is only a name. @settings are as for fl_open(), or NULL. */
void fl_document_open (FlDocument *self, const char *path, const char *text, GStrv settings);

/* Forgets the edits that the files on disk overrule. */
void fl_document_reload (FlDocument *self);
/* Keeps what the editor holds, without building it. */
void fl_document_set_source (FlDocument *self, const char *source);
/* @setting may be NULL. */
void fl_document_build (FlDocument *self, const char *setting);
void fl_document_add_launch (FlDocument *self, const char *kernel);
void fl_document_choose_test (FlDocument *self, guint index);
/* Either may be NULL. */
void fl_document_set_reference (FlDocument *self, const char *twin_path, FlDeviceInfo *device);
/* Takes over an altered copy of the draft. */
void fl_document_edit (FlDocument *self, FlCase *draft);

/* Whether the files that it came from cannot hold the edits. */
gboolean fl_document_needs_new_file (FlDocument *self);
/* To a new .case file, or for NULL to those that it came from. */
void fl_document_save (FlDocument *self, const char *path, GAsyncReadyCallback callback,
                       gpointer data);
gboolean fl_document_save_finish (FlDocument *self, GAsyncResult *result, GError **error);
