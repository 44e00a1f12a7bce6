/* The user's own case while it is open in the window.
 *
 * Signals: "opened" when it has become another file, which is not read yet; "working" when it
 * begins to read or build; "built" when that has ended, well or not; "edited" when it can run again
 * with no build; "settled" after a build or a save; "flush" when values that are still being typed
 * are needed; "typed" when the editor's text has changed; "outdated", with a path, when that file
 * has changed on disk and reading it would lose edits.
 *
 * It belongs to the main thread, and is finalised there. */
#pragma once

#include "fl-document-state.h"

#define FL_TYPE_DOCUMENT (fl_document_get_type ())
G_DECLARE_FINAL_TYPE (FlDocument, fl_document, FL, DOCUMENT, GObject)

/* Valid until the next signal. */
const FlDocumentState *fl_document_get_state (FlDocument *self);
/* What belongs in the editor: the kernel or the whole file, with its edits. */
const char *fl_document_get_text (FlDocument *self);
/* Whether its first program is SPIR-V, so that there is nothing to edit. */
gboolean fl_document_is_spirv (FlDocument *self);
/* FALSE while it is being saved, or a change to the form is still on its way into the draft. */
gboolean fl_document_is_settled (FlDocument *self);
/* Work waits until there is a device. */
void fl_document_set_device (FlDocument *self, FlDeviceList *devices, FlDeviceInfo *device,
                             double timeout_seconds);

/* The job that a build would run now, for the caller to run and free. It changes nothing in the
 * document, and has no device if the document has none. */
FlDocumentJob *fl_document_make_job (FlDocument *self);

/* With @text, @path is only a name. @settings are as for fl_draft_set_up(), or NULL. */
void fl_document_open (FlDocument *self, const char *path, const char *text, GStrv settings);

/* Opens a launch of a trace under a mere @name, and takes a reference to @draft. Unless it
 * @may_run, it waits as a bug report does until the user has it built. */
void fl_document_open_launch (FlDocument *self, const char *name, FlDraft *draft, gboolean may_run);

/* Forgets the edits that the files on disk overrule. */
void fl_document_reload (FlDocument *self);
/* The other answer to "outdated". */
void fl_document_keep_edits (FlDocument *self);
/* Keeps what the editor holds, without building it. */
void fl_document_set_source (FlDocument *self, const char *source);
/* @setting may be NULL. */
void fl_document_build (FlDocument *self, const char *setting);
void fl_document_add_launch (FlDocument *self, const char *kernel);
void fl_document_choose_test (FlDocument *self, guint index);
/* Chooses a test that has unsaved changes to its form, unless the current one has. */
void fl_document_show_edited_test (FlDocument *self);
/* Either may be NULL. */
void fl_document_set_reference (FlDocument *self, const char *twin_path, FlDeviceInfo *device);
/* Takes over an altered copy of the draft. The values that are still guessed follow the change. */
void fl_document_edit (FlDocument *self, FlDraft *draft);
/* Likewise, for a copy that differs only in which values count as guessed. */
void fl_document_confirm (FlDocument *self, FlDraft *draft);
/* Gives a picture to the case's image input, and runs it. FALSE, with nothing changed, if the file
 * is not named as a picture or the case has no such image. */
gboolean fl_document_take_picture (FlDocument *self, GFile *file);

/* What is being written. The caller owns its fields. */
typedef struct {
  char *text;      /* What the editor held. */
  gboolean moves;  /* The document becomes the file that is written. */
  char *text_path; /* Either path may be NULL. */
  GBytes *text_bytes;
  FlTextForm form;
  char *case_path;

  /* The document notes these when the save begins. */
  guint serial;
  guint form_edits;
  guint test;
} FlDocumentSave;

/* fl_document_save() calls these around its writing, and then emits "settled". Meanwhile the
 * document ignores changes on disk; afterwards it no longer counts what was written as edits. */
void fl_document_begin_save (FlDocument *self, FlDocumentSave *save);
void fl_document_end_save (FlDocument *self, const FlDocumentSave *save, gboolean succeeded);
