/* The changes that the form makes to a document. */
#include "fl-document-private.h"
#include "fl-document.h"
#include "fl-image-input.h"
#include "fl-text.h"

void
fl_document_add_launch (FlDocument *self, const char *kernel)
{
  fl_text_take (&self->pending.added_kernel, g_strdup (kernel));
  fl_document_note_form_edit (self);
  fl_document_build (self, NULL);
}

void
fl_document_choose_test (FlDocument *self, guint index)
{
  FlDocumentState *state = &self->state;

  if (state->drafts == NULL || index >= state->drafts->len)
    return;
  state->current = index;
  fl_document_state_replace_draft (&self->state, index,
                                   fl_draft_ref (g_ptr_array_index (state->drafts, index)));
  fl_document_build (self, NULL);
}

void
fl_document_show_edited_test (FlDocument *self)
{
  gpointer index;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->edited_tests);
  if (!g_hash_table_contains (self->edited_tests, GUINT_TO_POINTER (self->state.current)) &&
      g_hash_table_iter_next (&iter, &index, NULL))
    fl_document_choose_test (self, GPOINTER_TO_UINT (index));
}

void
fl_document_set_reference (FlDocument *self, const char *twin_path, FlDeviceInfo *device)
{
  GPtrArray *drafts = self->state.drafts;

  if (drafts == NULL)
    return;
  for (guint i = 0; i < drafts->len; i++) {
    FlDraft *draft = fl_draft_copy (g_ptr_array_index (drafts, i));

    fl_text_take (&draft->reference_path, g_strdup (twin_path));
    fl_text_take (&draft->reference_device, device != NULL ? g_strdup (device->id) : NULL);
    fl_document_state_replace_draft (&self->state, i, draft);
  }
  fl_document_note_form_edit (self);
  fl_document_build (self, NULL);
}

static void
take_draft (FlDocument *self, FlDraft *draft, gboolean guesses_again)
{
  FlDocumentState *state = &self->state;
  /* Options may mend a build, and a twin may have borrowed the launch. */
  gboolean must_build = state->error != NULL || state->report != NULL ||
                        draft->reference_path != NULL || state->is_working;

  fl_document_state_replace_draft (state, state->current, draft);
  fl_document_note_form_edit (self);
  if (must_build || guesses_again)
    fl_document_build_edited (self);
  else
    g_signal_emit_by_name (self, "edited");
}

void
fl_document_edit (FlDocument *self, FlDraft *draft)
{
  take_draft (self, draft, draft->follows_kernel && draft->guessed->len > 0);
}

void
fl_document_confirm (FlDocument *self, FlDraft *draft)
{
  take_draft (self, draft, FALSE);
}

gboolean
fl_document_take_picture (FlDocument *self, GFile *file)
{
  const FlDocumentState *state = &self->state;
  g_autofree char *path = g_file_get_path (file);
  g_autofree char *setting = NULL;
  const FlBuffer *image;

  if (path == NULL || !fl_path_is_picture (path) || state->drafts == NULL ||
      state->file_text != NULL || fl_draft_find_image_input (state->draft) == NULL)
    return FALSE;
  /* What is being typed may replace the draft, and even change which image is the input. */
  g_signal_emit_by_name (self, "flush");
  image = fl_draft_find_image_input (state->draft);
  if (image == NULL)
    return FALSE;
  g_debug ("The picture goes to the image %s", image->name);
  setting = g_strdup_printf ("%s.contents=file %s", image->name, path);
  fl_document_build (self, setting);
  return TRUE;
}
