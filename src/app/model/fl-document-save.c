#include "fl-document-save.h"

#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-file.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* The data of the caller's task, which never leaves the main thread. */
typedef struct {
  FlDocument *document;

  /* The thread that writes reads these. */
  FlDocumentSave save;
  FlDraft *draft;
} Saving;

static void
saving_free (gpointer data)
{
  Saving *self = data;

  g_object_unref (self->document);
  g_free (self->save.text);
  g_free (self->save.text_path);
  g_clear_pointer (&self->save.text_bytes, g_bytes_unref);
  g_free (self->save.case_path);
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
  return state->on_disk && state->kind == FL_FILE_CASE && state->drafts != NULL &&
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
  const FlDocumentState *state = fl_document_get_state (self);

  return state->source_edited || state->draft != NULL || state->file_text != NULL;
}

gboolean
fl_document_needs_new_file (FlDocument *self)
{
  const FlDocumentState *state = fl_document_get_state (self);

  if (is_parsed_case_file (state))
    return FALSE;
  if (!state->on_disk || state->file == NULL)
    return TRUE;
  return state->form_edited && !state->source_edited;
}

/* Pasted text has no name but its kernel's. */
static char *
dup_base_name (const FlDocumentState *state)
{
  gboolean is_pasted = !state->on_disk && state->kind == FL_FILE_KERNEL;

  if (is_pasted && state->draft != NULL && state->draft->work->launches->len > 0)
    return g_strdup (fl_case_launch (state->draft->work, 0)->kernel);
  return g_filename_display_basename (state->path);
}

char *
fl_document_suggest_name (FlDocument *self)
{
  const FlDocumentState *state = fl_document_get_state (self);
  g_autofree char *base = dup_base_name (state);
  gboolean is_new_kernel = !state->on_disk && state->kind == FL_FILE_KERNEL && !state->form_edited;
  gboolean is_only_source = is_new_kernel || state->drafts == NULL;

  if (state->file_text != NULL && state->on_disk)
    return g_steal_pointer (&base);
  return g_strdup_printf ("%.*s.%s", (int) strcspn (base, "."), base,
                          is_only_source && state->file_text == NULL ? "cl" : "case");
}

static void
plan_in_place (Saving *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  gboolean embeds_edits = state->source_edited && state->file == NULL;
  gboolean has_additions = state->has_settings || self->draft->follows_kernel;

  if (state->file != NULL && (state->source_edited || is_missing (state->file->path)))
    self->save.text_path = g_strdup (state->file->path);
  /* A case that has not changed keeps the layout that its author gave it. */
  if (is_parsed_case_file (state) &&
      (state->form_edited || embeds_edits || has_additions || is_missing (state->path)))
    self->save.case_path = g_strdup (state->path);
  if (embeds_edits)
    g_clear_pointer (&self->draft->source_path, g_free);
}

static gboolean
plan_file_text (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (names_kernel (path) && !(state->on_disk && names_kernel (state->path)))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("This text is more than OpenCL C. Repair and save it first; its kernel can "
                       "then be saved alone."));
  self->save.text_path = g_strdup (path);
  self->save.moves = TRUE;
  return TRUE;
}

static gboolean
holds_other_source (const FlDraft *draft, const char *path)
{
  for (guint i = 0; i < draft->work->programs->len; i++) {
    for (guint j = i == 0 ? 1 : 0; j < fl_case_program (draft->work, i)->sources->len; j++) {
      FlSourceId id = { .program = i, .index = j };

      if (fl_paths_are_same_file (path, fl_draft_get_source_path (draft, id)))
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean
plan_kernel (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  g_autofree char *name = g_filename_display_basename (path);
  gboolean is_whole_file = state->file != NULL && g_str_equal (state->file->path, state->path);

  if (fl_document_is_spirv (self->document))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("This program is SPIR-V, and has no source to save. Choose a name that ends "
                       "in “.case”."));
  if (holds_other_source (self->draft, path))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” holds another source of this case. Choose another name."), name);
  if (fl_paths_are_same_file (path, self->draft->reference_path))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is what this case is compared with. Choose another name."), name);
  self->save.text_path = g_strdup (path);
  self->save.moves = is_whole_file || (!state->on_disk && state->kind != FL_FILE_CASE);
  return TRUE;
}

static gboolean
plan_case (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (state->drafts == NULL && state->on_disk)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The launches and buffers have not been read, so a case would lack them. "
                       "Save the kernel under a name that ends in “.cl”."));
  /* A copy under a new name leaves the original kernel file as it was. */
  if (state->source_edited)
    g_clear_pointer (&self->draft->source_path, g_free);
  self->save.case_path = g_strdup (path);
  /* A case holds one test, so a file of several stays open. */
  self->save.moves = state->drafts == NULL || state->drafts->len == 1;
  return TRUE;
}

static gboolean
plan (Saving *self, const char *path, GError **error)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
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

/* Takes @error, which is NULL after success. */
static void
finish (GTask *task, GError *error)
{
  const Saving *self = g_task_get_task_data (task);
  FlDocument *document = self->document;

  fl_document_end_save (document, &self->save, error == NULL);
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

  if ((self->save.text_path == NULL ||
       fl_file_replace (self->save.text_path, self->save.text_bytes, &error)) &&
      (self->save.case_path == NULL || fl_draft_save (self->draft, self->save.case_path, &error)))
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

  self->save.text_bytes = fl_source_file_encode_finish (result, &error);
  if (self->save.text_bytes != NULL)
    write_files (task);
  else
    finish (task, error);
}

static Saving *
saving_new (FlDocument *document)
{
  const FlDraft *draft = fl_document_get_state (document)->draft;
  Saving *self = g_new (Saving, 1);

  *self = (Saving){ .document = g_object_ref (document),
                    .save.text = g_strdup (fl_document_get_text (document)),
                    .draft = draft != NULL ? fl_draft_copy (draft) : fl_draft_new ("") };
  fl_text_take (&fl_case_main_source (self->draft->work)->text, g_strdup (self->save.text));
  return self;
}

void
fl_document_save (FlDocument *self, const char *path, gboolean as_utf8,
                  GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  g_autofree char *whole_path = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;
  const FlDocumentState *state = fl_document_get_state (self);
  const FlSourceFile *file = state->file;
  Saving *saving = saving_new (self);
  GError *error = NULL;

  g_task_set_task_data (task, saving, saving_free);
  if (!plan (saving, whole_path, &error)) {
    g_task_return_error (task, error);
    return;
  }
  fl_document_begin_save (self, &saving->save);
  if (file != NULL && !as_utf8)
    saving->save.form = file->form;

  if (saving->save.text_path != NULL && file != NULL && state->source_edited) {
    fl_source_file_encode (file, saving->save.text, as_utf8, on_encoded, g_steal_pointer (&task));
    return;
  }
  if (file != NULL)
    saving->save.text_bytes = g_bytes_ref (file->bytes);
  else
    saving->save.text_bytes = g_bytes_new (saving->save.text, strlen (saving->save.text));
  write_files (task);
}

gboolean
fl_document_save_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
