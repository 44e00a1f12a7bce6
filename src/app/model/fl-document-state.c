#include "fl-document-state.h"

#define TAKE_OVER(place, from, free)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_clear_pointer (&(place), free);                                                              \
    (place) = g_steal_pointer (&(from));                                                           \
  }                                                                                                \
  G_STMT_END

void
fl_document_state_take_results (FlDocumentState *self, FlDocumentJob *job)
{
  TAKE_OVER (self->drafts, job->drafts, g_ptr_array_unref);
  TAKE_OVER (self->draft, job->unbuilt, fl_draft_unref);
  TAKE_OVER (self->signatures, job->signatures, g_ptr_array_unref);
  TAKE_OVER (self->reference.twin, job->reference.twin, fl_draft_unref);
  TAKE_OVER (self->report, job->report, fl_opened_report_free);
  TAKE_OVER (self->error, job->error, g_error_free);
  TAKE_OVER (self->file_text, job->file_text, g_free);
  /* Edits go back to the file that they were made in. */
  if (!self->source_edited)
    TAKE_OVER (self->file, job->file, fl_source_file_free);
  g_clear_pointer (&self->reference.device, fl_device_info_unref);
  if (job->reference.device != NULL)
    self->reference.device = fl_device_info_ref (job->reference.device);
  if (self->drafts != NULL) {
    g_clear_pointer (&self->draft, fl_draft_unref);
    self->draft = fl_draft_ref (g_ptr_array_index (self->drafts, job->current));
  }
  self->error_line = job->error_line;
  self->kind = job->kind;
  self->current = job->current;
}

void
fl_document_state_replace_draft (FlDocumentState *self, guint index, FlDraft *draft)
{
  fl_draft_unref (g_ptr_array_index (self->drafts, index));
  g_ptr_array_index (self->drafts, index) = draft;
  if (index == self->current) {
    g_clear_pointer (&self->draft, fl_draft_unref);
    self->draft = fl_draft_ref (draft);
  }
}

void
fl_document_state_reset (FlDocumentState *self)
{
  g_free (self->path);
  g_free (self->file_text);
  g_clear_pointer (&self->file, fl_source_file_free);
  g_clear_pointer (&self->drafts, g_ptr_array_unref);
  g_clear_pointer (&self->draft, fl_draft_unref);
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  g_clear_pointer (&self->reference.twin, fl_draft_unref);
  g_clear_pointer (&self->reference.device, fl_device_info_unref);
  g_clear_pointer (&self->report, fl_opened_report_free);
  g_clear_error (&self->error);
  *self = (FlDocumentState){ .serial = self->serial + 1, .reference = self->reference };
}
