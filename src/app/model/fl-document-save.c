#include "fl-document-save.h"

#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-document-private.h"
#include "fl-file.h"
#include "fl-load.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* The data of the caller's task, which never leaves the main thread. */
typedef struct {
  FlDocument *document;
  guint serial;
  guint form_edits;
  guint test;
  char *text;     /* What the editor held. */
  gboolean moves; /* The document becomes the file that is written. */

  /* The thread that writes reads these. Either path may be NULL. */
  char *text_path;
  GBytes *text_bytes;
  FlTextForm form;
  char *case_path;
  FlDraft *draft;
} Saving;

static void
saving_free (gpointer data)
{
  Saving *self = data;

  g_object_unref (self->document);
  g_free (self->text);
  g_free (self->text_path);
  g_clear_pointer (&self->text_bytes, g_bytes_unref);
  g_free (self->case_path);
  fl_draft_unref (self->draft);
  g_free (self);
}

static gboolean
names_kernel (const char *path)
{
  return g_regex_match_simple ("\\.(cl|ocl|clh|h)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean
names_import (const char *path)
{
  return g_regex_match_simple ("\\.(sim|program_test|zip)$", path, G_REGEX_CASELESS | G_REGEX_RAW,
                               0);
}

static gboolean
is_parsed_case_file (const FlDocumentState *state)
{
  return state->on_disk && state->kind == FL_DOCUMENT_CASE && state->drafts != NULL &&
         state->file_text == NULL;
}

static gboolean
is_missing (const char *path)
{
  return !g_file_test (path, G_FILE_TEST_EXISTS);
}

gboolean
fl_document_has_contents (FlDocument *self)
{
  return self->source != NULL || self->state.draft != NULL || self->state.file_text != NULL;
}

gboolean
fl_document_needs_new_file (FlDocument *self)
{
  const FlDocumentState *state = &self->state;

  if (is_parsed_case_file (state))
    return FALSE;
  if (!state->on_disk || state->file == NULL)
    return TRUE;
  return state->form_edited && !state->source_edited;
}

char *
fl_document_suggest_name (FlDocument *self)
{
  const FlDocumentState *state = &self->state;
  g_autofree char *base = g_filename_display_basename (state->path);
  gboolean is_new_kernel =
      !state->on_disk && state->kind == FL_DOCUMENT_KERNEL && !state->form_edited;
  gboolean is_only_source = is_new_kernel || state->drafts == NULL;

  if (state->file_text != NULL && state->on_disk)
    return g_steal_pointer (&base);
  return g_strdup_printf ("%.*s.%s", (int) strcspn (base, "."), base,
                          is_only_source && state->file_text == NULL ? "cl" : "case");
}

static void
plan_in_place (Saving *self)
{
  const FlDocument *document = self->document;
  const FlDocumentState *state = &document->state;
  gboolean embeds_edits = state->source_edited && state->file == NULL;
  gboolean has_additions = document->has_settings || document->guessed;

  if (state->file != NULL && (state->source_edited || is_missing (state->file->path)))
    self->text_path = g_strdup (state->file->path);
  /* A case that has not changed keeps the layout that its author gave it. */
  if (is_parsed_case_file (state) &&
      (state->form_edited || embeds_edits || has_additions || is_missing (state->path)))
    self->case_path = g_strdup (state->path);
  if (embeds_edits)
    g_clear_pointer (&self->draft->source_path, g_free);
}

static gboolean
plan_file_text (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = &self->document->state;

  if (names_kernel (path) && !(state->on_disk && names_kernel (state->path)))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("This text is more than OpenCL C. Repair and save it first; its kernel can "
                       "then be saved alone."));
  self->text_path = g_strdup (path);
  self->moves = TRUE;
  return TRUE;
}

static gboolean
plan_kernel (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = &self->document->state;
  g_autofree char *name = g_filename_display_basename (path);
  gboolean is_whole_file = state->file != NULL && g_str_equal (state->file->path, state->path);

  if (fl_paths_are_same_file (path, self->draft->reference_path))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is what this case is compared with. Choose another name."), name);
  self->text_path = g_strdup (path);
  self->moves = is_whole_file || (!state->on_disk && state->kind != FL_DOCUMENT_CASE);
  return TRUE;
}

static gboolean
plan_case (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = &self->document->state;

  if (state->drafts == NULL && state->on_disk)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The launches and buffers have not been read, so a case would lack them. "
                       "Save the kernel under a name that ends in “.cl”."));
  /* A copy under a new name leaves the original kernel file as it was. */
  if (state->source_edited)
    g_clear_pointer (&self->draft->source_path, g_free);
  self->case_path = g_strdup (path);
  /* A case holds one test, so a file of several stays open. */
  self->moves = state->drafts == NULL || state->drafts->len == 1;
  return TRUE;
}

static gboolean
plan (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = &self->document->state;
  gboolean is_own_file = state->on_disk && fl_paths_are_same_file (path, state->path);
  gboolean is_source_file = state->file != NULL && fl_paths_are_same_file (path, state->file->path);
  g_autofree char *name = NULL;

  if (path == NULL || is_source_file || (is_own_file && is_parsed_case_file (state))) {
    plan_in_place (self);
    return TRUE;
  }
  name = g_filename_display_basename (path);
  if (is_own_file)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” holds more than would be saved. Choose another name."), name);
  if (state->file_text != NULL)
    return plan_file_text (self, path, error);
  if (names_import (path))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” names a kind of file that cannot be saved. Choose a name that ends in "
                       "“.case” or “.cl”."),
                    name);
  return names_kernel (path) ? plan_kernel (self, path, error) : plan_case (self, path, error);
}

/* The drafts stay, with what the form has changed, and now stand for the file at @path. */
static void
move_drafts (FlDocument *document, const char *path)
{
  g_autoptr (FlDraft) place = fl_draft_new_for_file (path);
  GPtrArray *drafts = document->state.drafts;

  for (guint i = 0; drafts != NULL && i < drafts->len; i++) {
    FlDraft *draft = fl_draft_copy (g_ptr_array_index (drafts, i));

    fl_text_take (&draft->path, g_strdup (path));
    fl_text_take (&draft->source_path, g_strdup (path));
    fl_text_take (&fl_case_main_source (draft->work)->name,
                  g_strdup (fl_case_main_source (place->work)->name));
    fl_text_take (&draft->folder, g_strdup (place->folder));
    fl_document_replace_draft (document, i, draft);
  }
}

static void
move_document (const Saving *self)
{
  FlDocument *document = self->document;
  FlDocumentState *state = &document->state;

  fl_text_take (&state->path,
                g_strdup (self->case_path != NULL ? self->case_path : self->text_path));
  state->on_disk = TRUE;
  g_clear_pointer (&document->text, g_free);
  g_clear_pointer (&state->file, fl_source_file_free);
  if (self->case_path != NULL)
    state->kind = FL_DOCUMENT_CASE;
  else
    move_drafts (document, state->path);
}

static void
note_case_saved (const Saving *self, gboolean is_copy)
{
  FlDocument *document = self->document;
  FlDocumentState *state = &document->state;

  if (document->form_edits != self->form_edits)
    return;
  g_hash_table_remove (document->edited_tests, GUINT_TO_POINTER (self->test));
  state->form_edited = g_hash_table_size (document->edited_tests) > 0;
  if (!is_copy) {
    document->has_settings = FALSE;
    document->pending.reread_file = TRUE;
  }
}

static void
note_source_saved (const Saving *self)
{
  FlDocument *document = self->document;
  FlDocumentState *state = &document->state;

  if (self->text_path != NULL) {
    g_clear_pointer (&state->file, fl_source_file_free);
    state->file = fl_source_file_new (self->text_path, self->text_bytes, &self->form);
  }
  /* The user may have typed on meanwhile. */
  if (document->source == NULL || !g_str_equal (document->source, self->text))
    return;
  g_clear_pointer (&document->source, g_free);
  state->source_edited = FALSE;
  if (state->file_text != NULL) {
    fl_text_take (&state->file_text, g_strdup (self->text));
    return;
  }
  for (guint i = 0; state->drafts != NULL && i < state->drafts->len; i++) {
    FlDraft *draft = fl_draft_copy (g_ptr_array_index (state->drafts, i));

    fl_text_take (&fl_case_main_source (draft->work)->text, g_strdup (self->text));
    if (state->file == NULL)
      g_clear_pointer (&draft->source_path, g_free);
    fl_document_replace_draft (document, i, draft);
  }
  /* piglit's tests are in a comment of the source. */
  document->pending.reread_file |= state->kind == FL_DOCUMENT_IMPORT && !state->form_edited;
}

static void
note_saved (const Saving *self)
{
  FlDocument *document = self->document;
  const FlDocumentState *state = &document->state;
  gboolean wrote_source =
      state->file != NULL && g_strcmp0 (self->text_path, state->file->path) == 0;
  gboolean wrote_own_file = g_strcmp0 (self->case_path, state->path) == 0;
  gboolean is_copy = !self->moves && !wrote_source && !wrote_own_file;

  if (self->moves)
    move_document (self);
  if (self->case_path != NULL)
    note_case_saved (self, is_copy);
  if (!is_copy)
    note_source_saved (self);
  fl_document_build (document, NULL);
}

/* Takes @error, which is NULL after success. */
static void
finish (GTask *task, GError *error)
{
  const Saving *self = g_task_get_task_data (task);
  FlDocument *document = self->document;

  document->is_saving = FALSE;
  /* Otherwise the document has been closed, or has become another file. */
  if (document->state.serial == self->serial) {
    /* The source is written first, so it may be new even after a failure. */
    if (self->text_path != NULL)
      fl_watch_accept (document->watch, self->text_path);
    if (self->case_path != NULL && error == NULL)
      fl_watch_accept (document->watch, self->case_path);
    fl_watch_set_paused (document->watch, FALSE);
    if (error == NULL)
      note_saved (self);
  }
  if (error == NULL)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
  g_signal_emit_by_name (document, "settled");
}

static void
on_written (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  finish (task, error);
}

static void
write_in_thread (GTask *task, gpointer unused, gpointer data, GCancellable *cancellable)
{
  const Saving *self = data;
  GError *error = NULL;

  if ((self->text_path == NULL || fl_file_replace (self->text_path, self->text_bytes, &error)) &&
      (self->case_path == NULL || fl_draft_save (self->draft, self->case_path, &error)))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/* A thread may be the last to let go of its task, so that task owns nothing of the document's. */
static void
write_files (GTask *task)
{
  g_autoptr (GTask) writing = g_task_new (NULL, NULL, on_written, g_object_ref (task));

  g_task_set_task_data (writing, g_task_get_task_data (task), NULL);
  g_task_run_in_thread (writing, write_in_thread);
}

static void
on_encoded (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  Saving *self = g_task_get_task_data (task);
  GError *error = NULL;

  self->text_bytes = fl_source_file_encode_finish (result, &error);
  if (self->text_bytes != NULL)
    write_files (task);
  else
    finish (task, error);
}

static Saving *
saving_new (FlDocument *document)
{
  const FlDocumentState *state = &document->state;
  Saving *self = g_new (Saving, 1);

  *self =
      (Saving){ .document = g_object_ref (document),
                .serial = state->serial,
                .form_edits = document->form_edits,
                .test = state->current,
                .text = g_strdup (fl_document_get_text (document)),
                .draft = state->draft != NULL ? fl_draft_copy (state->draft) : fl_draft_new ("") };
  fl_text_take (&fl_case_main_source (self->draft->work)->text, g_strdup (self->text));
  return self;
}

void
fl_document_save (FlDocument *self, const char *path, gboolean as_utf8,
                  GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  g_autofree char *whole_path = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;
  const FlSourceFile *file = self->state.file;
  Saving *saving = saving_new (self);
  GError *error = NULL;

  g_task_set_task_data (task, saving, saving_free);
  if (!plan (saving, whole_path, &error)) {
    g_task_return_error (task, error);
    return;
  }
  self->is_saving = TRUE;
  fl_watch_set_paused (self->watch, TRUE);
  if (file != NULL && !as_utf8)
    saving->form = file->form;

  if (saving->text_path != NULL && file != NULL && self->state.source_edited) {
    fl_source_file_encode (file, saving->text, as_utf8, on_encoded, g_steal_pointer (&task));
    return;
  }
  if (file != NULL)
    saving->text_bytes = g_bytes_ref (file->bytes);
  else
    saving->text_bytes = g_bytes_new (saving->text, strlen (saving->text));
  write_files (task);
}

gboolean
fl_document_save_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
