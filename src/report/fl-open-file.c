#include "fl-open-file.h"

#include "fl-case-file.h"
#include "fl-file.h"
#include "fl-load.h"
#include "fl-open.h"

static gboolean
open_report (const FlOpenRequest *request, FlOpenedFile *file, GError **error)
{
  FlDraft *draft;

  file->report = fl_report_open (request->path, error);
  if (file->report == NULL)
    return FALSE;
  draft = fl_draft_copy (file->report->draft);
  if (request->options != NULL)
    fl_case_add_option (draft->work, "%s", request->options);
  file->drafts = fl_drafts_new ();
  g_ptr_array_add (file->drafts, draft);
  return TRUE;
}

static gboolean
read_text (const FlOpenRequest *request, FlOpenedFile *file, GError **error)
{
  if (request->text != NULL) {
    file->text = g_strdup (request->text);
    return TRUE;
  }
  file->bytes = fl_file_read (request->path, FL_MAX_TEXT_BYTES, error);
  if (file->bytes == NULL)
    return FALSE;
  file->text = fl_text_decode (file->bytes, request->path, &file->form, error);
  return file->text != NULL;
}

static gboolean
open_text (const FlOpenRequest *request, FlOpenedFile *file, GError **error)
{
  g_autoptr (FlDraft) blank = fl_draft_new_for_file (request->path);
  const FlDraft *first;

  if (!read_text (request, file, error))
    return FALSE;
  if (request->has_no_file)
    g_clear_pointer (&blank->folder, g_free);
  if (fl_case_file_is (request->path, file->text))
    file->kind = FL_FILE_CASE;
  file->drafts = fl_load_text (blank, file->text, request->options, request->inspect,
                               request->inspect_data, error);
  if (file->drafts == NULL)
    return FALSE;

  first = g_ptr_array_index (file->drafts, 0);
  if (file->kind != FL_FILE_CASE && first->work->launches->len == 0)
    file->kind = FL_FILE_KERNEL;
  return TRUE;
}

gboolean
fl_open_file (const FlOpenRequest *request, FlOpenedFile *file, GError **error)
{
  gboolean is_report = request->text == NULL && fl_path_is_report (request->path);

  g_debug ("Opening %s as %s", request->path, is_report ? "a report" : "text");
  if (!(is_report ? open_report : open_text) (request, file, error))
    return FALSE;
  return fl_drafts_choose (file->drafts, request->settings, error);
}

void
fl_opened_file_clear (FlOpenedFile *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_clear_pointer (&self->drafts, g_ptr_array_unref);
  g_clear_pointer (&self->report, fl_opened_report_free);
}
