/* What a save changes in a document. */
#include "fl-document-private.h"
#include "fl-document.h"
#include "fl-text.h"

/* The drafts stay, with what the form has changed, and now stand for the file at @path. */
static void
move_drafts (FlDocument *self, const char *path)
{
  g_autoptr (FlDraft) place = fl_draft_new_for_file (path);
  GPtrArray *drafts = self->state.drafts;

  for (guint i = 0; drafts != NULL && i < drafts->len; i++) {
    FlDraft *draft = fl_draft_copy (g_ptr_array_index (drafts, i));

    fl_text_take (&draft->path, g_strdup (path));
    fl_text_take (&draft->source_path, g_strdup (path));
    fl_text_take (&fl_case_main_source (draft->work)->name,
                  g_strdup (fl_case_main_source (place->work)->name));
    fl_text_take (&draft->folder, g_strdup (place->folder));
    fl_document_state_replace_draft (&self->state, i, draft);
  }
}

static void
move_document (FlDocument *self, const FlDocumentSave *save)
{
  FlDocumentState *state = &self->state;

  fl_text_take (&state->path,
                g_strdup (save->case_path != NULL ? save->case_path : save->text_path));
  state->on_disk = TRUE;
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&state->file, fl_source_file_free);
  if (save->case_path != NULL)
    state->kind = FL_FILE_CASE;
  else
    move_drafts (self, state->path);
}

static void
note_case_saved (FlDocument *self, const FlDocumentSave *save, gboolean is_copy)
{
  FlDocumentState *state = &self->state;

  if (self->form_edits != save->form_edits)
    return;
  g_hash_table_remove (self->edited_tests, GUINT_TO_POINTER (save->test));
  state->form_edited = g_hash_table_size (self->edited_tests) > 0;
  if (!is_copy) {
    state->has_settings = FALSE;
    self->pending.reread_file = TRUE;
  }
}

static void
note_source_saved (FlDocument *self, const FlDocumentSave *save)
{
  FlDocumentState *state = &self->state;

  if (save->text_path != NULL) {
    g_clear_pointer (&state->file, fl_source_file_free);
    state->file = fl_source_file_new (save->text_path, save->text_bytes, &save->form);
  }
  /* The user may have typed on meanwhile. */
  if (self->source == NULL || !g_str_equal (self->source, save->text))
    return;
  g_clear_pointer (&self->source, g_free);
  state->source_edited = FALSE;
  if (state->file_text != NULL) {
    fl_text_take (&state->file_text, g_strdup (save->text));
    return;
  }
  for (guint i = 0; state->drafts != NULL && i < state->drafts->len; i++) {
    FlDraft *draft = fl_draft_copy (g_ptr_array_index (state->drafts, i));

    fl_text_take (&fl_case_main_source (draft->work)->text, g_strdup (save->text));
    if (state->file == NULL)
      g_clear_pointer (&draft->source_path, g_free);
    fl_document_state_replace_draft (&self->state, i, draft);
  }
  /* piglit's tests are in a comment of the source. */
  self->pending.reread_file |= state->kind == FL_FILE_IMPORT && !state->form_edited;
}

static void
note_saved (FlDocument *self, const FlDocumentSave *save)
{
  const FlDocumentState *state = &self->state;
  gboolean wrote_source =
      state->file != NULL && g_strcmp0 (save->text_path, state->file->path) == 0;
  gboolean wrote_own_file = g_strcmp0 (save->case_path, state->path) == 0;
  gboolean is_copy = !save->moves && !wrote_source && !wrote_own_file;

  if (save->moves)
    move_document (self, save);
  if (save->case_path != NULL)
    note_case_saved (self, save, is_copy);
  if (!is_copy)
    note_source_saved (self, save);
  fl_document_build (self, NULL);
}

void
fl_document_begin_save (FlDocument *self, FlDocumentSave *save)
{
  save->serial = self->state.serial;
  save->form_edits = self->form_edits;
  save->test = self->state.current;
  self->is_saving = TRUE;
  fl_watch_set_paused (self->watch, TRUE);
}

void
fl_document_end_save (FlDocument *self, const FlDocumentSave *save, gboolean succeeded)
{
  self->is_saving = FALSE;
  if (self->state.serial != save->serial) {
    g_debug ("The document became another file while it was being saved");
    return;
  }
  /* The source is written first, so it may be new even after a failure. */
  if (save->text_path != NULL)
    fl_watch_accept (self->watch, save->text_path);
  if (save->case_path != NULL && succeeded)
    fl_watch_accept (self->watch, save->case_path);
  fl_watch_set_paused (self->watch, FALSE);
  if (succeeded)
    note_saved (self, save);
}
