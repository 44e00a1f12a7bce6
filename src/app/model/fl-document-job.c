#include "fl-document-job.h"

#include "fl-beside.h"
#include "fl-case-programs.h"
#include "fl-launched-signatures.h"
#include "fl-open.h"
#include "fl-realise.h"
#include "fl-text.h"
#include "fl-worker-cache.h"

#include <glib/gi18n.h>

/* The names of a report's arguments are not worth a longer wait. */
#define MAX_PARSING_SECONDS 10

typedef struct {
  FlDocumentJob *job;
  FlBuilder builder;
} Reading;

/* A .sim cannot be read until its kernel builds, so the editor's text has to stand in here. */
static GPtrArray *
inspect_edited (const FlDraft *draft, gpointer data, GError **error)
{
  Reading *reading = data;
  FlDocumentJob *self = reading->job;

  g_clear_pointer (&self->unbuilt, fl_draft_unref);
  self->unbuilt = fl_draft_copy (draft);
  if (self->source != NULL)
    fl_text_take (&fl_case_main_source (self->unbuilt->work)->text, g_strdup (self->source));
  return fl_inspect (self->unbuilt, &reading->builder, error);
}

/* With blank lines before an embedded source, the compiler counts lines as the editor does. */
static void
align_source (FlDraft *draft, const char *text)
{
  g_autofree char *padding = NULL;
  gsize start, lines = 0;

  if (draft->source_path != NULL || fl_case_program (draft->work, 0)->spirv != NULL ||
      !g_str_has_suffix (text, fl_case_main_source (draft->work)->text))
    return;
  start = strlen (text) - strlen (fl_case_main_source (draft->work)->text);
  for (gsize i = 0; i < start; i++)
    lines += text[i] == '\n';
  padding = g_strnfill (lines, '\n');
  fl_text_take (&fl_case_main_source (draft->work)->text,
                g_strconcat (padding, fl_case_main_source (draft->work)->text, NULL));
}

/* Whether the thing to repair is the file itself, and not the kernel in it. */
static gboolean
file_is_at_fault (const FlDocumentJob *self)
{
  if (self->drafts != NULL || self->source != NULL)
    return FALSE;
  return self->unbuilt == NULL || g_error_matches (self->error, FL_ERROR, FL_ERROR_INPUT);
}

/* A reader's message begins with "FILE:LINE: ". With the file in the editor, the line is enough. */
static void
locate_error (FlDocumentJob *self)
{
  g_autofree char *name = g_filename_display_name (self->path);
  g_autofree char *prefix = g_strconcat (name, ":", NULL);
  guint64 line;
  char *rest;

  if (self->error == NULL || !g_str_has_prefix (self->error->message, prefix))
    return;
  line = g_ascii_strtoull (self->error->message + strlen (prefix), &rest, 10);
  if (line == 0 || line > G_MAXINT || !g_str_has_prefix (rest, ": "))
    return;
  self->error_line = line;
  fl_text_take (&self->error->message,
                g_strdup_printf (_ ("Line %u: %s"), self->error_line, rest + strlen (": ")));
}

static gboolean
read_drafts (FlDocumentJob *self, const FlBuilder *builder)
{
  Reading reading = { .job = self, .builder = *builder };
  FlOpenRequest request = {
    .path = self->path,
    .text = self->text,
    .has_no_file = !self->on_disk,
    .settings = self->settings,
    .inspect = inspect_edited,
    .inspect_data = &reading,
  };
  g_auto (FlOpenedFile) file = { 0 };
  gboolean opened = fl_open_file (&request, &file, &self->error);

  self->drafts = g_steal_pointer (&file.drafts);
  self->report = g_steal_pointer (&file.report);
  if (self->drafts != NULL && self->current >= self->drafts->len)
    self->current = 0;
  if (file.text == NULL)
    return opened;

  self->kind = file.kind;
  if (opened && self->keeps_text)
    align_source (g_ptr_array_index (self->drafts, self->current), file.text);
  if (self->keeps_text || file_is_at_fault (self)) {
    self->file_text = g_steal_pointer (&file.text);
    if (file.bytes != NULL)
      self->file = fl_source_file_new (self->path, file.bytes, &file.form);
    locate_error (self);
  }
  return opened;
}

/* The editor may be saved to a file only if it shows all of that file. */
static void
find_source_file (FlDocumentJob *self, const FlDraft *draft)
{
  g_autofree char *text = NULL;
  g_autoptr (FlSourceFile) file = NULL;

  if (!self->on_disk || self->file_text != NULL || self->source != NULL ||
      draft->source_path == NULL)
    return;
  file = fl_source_file_read (draft->source_path, &text, NULL);
  if (file != NULL && g_str_equal (text, fl_case_main_source (draft->work)->text))
    self->file = g_steal_pointer (&file);
}

static gboolean
replace_sources (FlDocumentJob *self)
{
  for (guint i = 0; i < self->drafts->len; i++) {
    FlDraft *draft = g_ptr_array_index (self->drafts, i);
    g_autofree char *path = g_strdup (draft->source_path);

    if (self->source != NULL)
      fl_text_take (&fl_case_main_source (draft->work)->text, g_strdup (self->source));
    else if (self->reread_source && path != NULL &&
             !fl_beside_read_source (draft, path, &self->error))
      return FALSE;
    if (!fl_draft_reread_other_sources (draft, &self->error))
      return FALSE;
  }
  return TRUE;
}

static void
complete (FlDocumentJob *self, FlDraft *draft, const FlBuilder *builder)
{
  GPtrArray *signatures =
      fl_draft_set_up (draft, self->settings, self->signatures, builder, &self->error);

  if (signatures == NULL)
    return;
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  self->signatures = signatures;
  self->is_set_up = TRUE;
  if (self->added_kernel != NULL &&
      !fl_draft_add_launch (draft, self->added_kernel, signatures, builder, &self->error))
    return;
  fl_open_reference (draft, builder, &self->reference, &self->error);
}

/* It is shown as it was recorded, and is not built: only libclang reads its sources. */
static void
read_report (FlDocumentJob *self, const FlBuilder *builder)
{
  FlClcOptions options = { .timeout_seconds = MAX_PARSING_SECONDS,
                           .cancellable = builder->wait.cancellable };

  if (!read_drafts (self, builder))
    return;
  if (self->report->frame != NULL)
    options.device = self->report->frame->device;
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  self->signatures = fl_case_read_launched_signatures (self->report->draft->work, &options);
}

gboolean
fl_document_job_needs_device (const FlDocumentJob *self)
{
  return self->drafts != NULL || self->text != NULL || !fl_path_is_report (self->path);
}

void
fl_document_job_run (FlDocumentJob *self, GCancellable *cancellable)
{
  FlBuilder builder = { .device = self->device,
                        .wait = { .timeout_seconds = self->timeout_seconds,
                                  .cancellable = cancellable,
                                  .cache = fl_worker_cache_get_lasting () } };
  const FlDraft *draft;

  self->started_us = g_get_real_time ();
  self->paths = g_ptr_array_new_with_free_func (g_free);
  if (self->on_disk)
    g_ptr_array_add (self->paths, g_strdup (self->path));
  if (!fl_document_job_needs_device (self)) {
    read_report (self, &builder);
    return;
  }
  if ((self->drafts != NULL || read_drafts (self, &builder)) && replace_sources (self))
    complete (self, g_ptr_array_index (self->drafts, self->current), &builder);
  if (self->drafts != NULL)
    self->current = MIN (self->current, self->drafts->len - 1);
  draft = self->drafts != NULL ? g_ptr_array_index (self->drafts, self->current) : self->unbuilt;
  if (draft != NULL) {
    fl_draft_list_files (draft, self->paths);
    find_source_file (self, draft);
  }
}

void
fl_document_job_free (FlDocumentJob *self)
{
  g_clear_pointer (&self->device, fl_device_info_unref);
  g_free (self->path);
  g_free (self->text);
  g_free (self->source);
  g_strfreev (self->settings);
  g_free (self->added_kernel);
  g_clear_pointer (&self->drafts, g_ptr_array_unref);
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  g_clear_pointer (&self->unbuilt, fl_draft_unref);
  g_clear_pointer (&self->report, fl_opened_report_free);
  g_clear_pointer (&self->reference.twin, fl_draft_unref);
  g_clear_pointer (&self->reference.devices, fl_device_list_unref);
  g_free (self->file_text);
  g_clear_pointer (&self->file, fl_source_file_free);
  g_clear_pointer (&self->paths, g_ptr_array_unref);
  g_clear_error (&self->error);
  g_free (self);
}
