#include "fl-document-job.h"

#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-guess.h"
#include "fl-includes.h"
#include "fl-load.h"
#include "fl-open.h"
#include "fl-recipe.h"
#include "fl-text.h"

#include <glib/gi18n.h>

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

  if (draft->source_path != NULL ||
      !g_str_has_suffix (text, fl_case_main_source (draft->work)->text))
    return;
  start = strlen (text) - strlen (fl_case_main_source (draft->work)->text);
  for (gsize i = 0; i < start; i++)
    lines += text[i] == '\n';
  padding = g_strnfill (lines, '\n');
  fl_text_take (&fl_case_main_source (draft->work)->text,
                g_strconcat (padding, fl_case_main_source (draft->work)->text, NULL));
}

static void
parse (FlDocumentJob *self, const char *text, const FlBuilder *builder)
{
  g_autoptr (FlDraft) blank = fl_draft_new_for_file (self->path);
  Reading reading = { self, *builder };
  FlDraft *draft;

  if (!self->on_disk)
    g_clear_pointer (&blank->folder, g_free);
  self->kind = fl_case_file_is (self->path, text) ? FL_DOCUMENT_CASE : FL_DOCUMENT_IMPORT;
  self->drafts = fl_load_text (blank, text, NULL, inspect_edited, &reading, &self->error);
  if (self->drafts == NULL || !fl_drafts_choose (self->drafts, self->settings, &self->error))
    return;

  self->current = self->current < self->drafts->len ? self->current : 0;
  draft = g_ptr_array_index (self->drafts, self->current);
  self->guessed = draft->work->launches->len == 0;
  if (self->kind != FL_DOCUMENT_CASE && self->guessed &&
      g_str_equal (fl_case_main_source (draft->work)->text, text))
    self->kind = FL_DOCUMENT_KERNEL;
  if (self->keeps_text)
    align_source (draft, text);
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
  g_autofree char *text = g_strdup (self->text);
  g_autoptr (FlSourceFile) file = NULL;

  if (text == NULL)
    file = fl_source_file_read (self->path, &text, &self->error);
  if (text == NULL)
    return FALSE;
  parse (self, text, builder);
  if (self->keeps_text || file_is_at_fault (self)) {
    self->file_text = g_steal_pointer (&text);
    self->file = g_steal_pointer (&file);
    locate_error (self);
  }
  return self->error == NULL;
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
  }
  return TRUE;
}

static void
list_paths (FlDocumentJob *self, const FlDraft *draft)
{
  g_free (fl_includes_expand (draft, self->paths, NULL));
  if (draft->source_path != NULL)
    g_ptr_array_add (self->paths, g_strdup (draft->source_path));
  if (draft->reference_path != NULL)
    g_ptr_array_add (self->paths, g_strdup (draft->reference_path));
  for (guint i = 0; i < draft->work->buffers->len * FL_N_PLANES; i++) {
    const FlBuffer *buffer = fl_case_buffer (draft->work, i / FL_N_PLANES);
    const char *recipe = fl_draft_get_recipe (draft, buffer, i % FL_N_PLANES)->text, *name;
    char *path;

    if (recipe != NULL && fl_recipe_split (recipe, &name) == FL_RECIPE_FILE &&
        (path = fl_beside_find (draft, name)) != NULL)
      g_ptr_array_add (self->paths, path);
  }
}

static void
complete (FlDocumentJob *self, FlDraft *draft, const FlBuilder *builder)
{
  GPtrArray *signatures = fl_draft_set_up (draft, self->settings, self->guessed, self->signatures,
                                           builder, &self->error);
  const FlSignature *added;

  if (signatures == NULL)
    return;
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  self->signatures = signatures;
  self->is_set_up = TRUE;
  if (self->added_kernel != NULL &&
      ((added = fl_signatures_find (signatures, self->added_kernel, &self->error)) == NULL ||
       !fl_guess_launch (draft, draft->work->launches->len, added, NULL, &self->error)))
    return;
  fl_open_reference (draft, builder, &self->reference, &self->error);
}

gboolean
fl_document_job_needs_device (const FlDocumentJob *self)
{
  return self->drafts != NULL || self->text != NULL || !fl_path_is_report (self->path);
}

static void
open_report (FlDocumentJob *self)
{
  self->report = fl_report_open (self->path, &self->error);
  if (self->report == NULL)
    return;
  self->drafts = fl_drafts_new ();
  g_ptr_array_add (self->drafts, fl_draft_copy (self->report->draft));
}

void
fl_document_job_run (FlDocumentJob *self, GCancellable *cancellable)
{
  FlBuilder builder = { self->device, { self->timeout_seconds, cancellable } };
  const FlDraft *draft;

  self->started_us = g_get_real_time ();
  self->paths = g_ptr_array_new_with_free_func (g_free);
  if (self->on_disk)
    g_ptr_array_add (self->paths, g_strdup (self->path));
  if (!fl_document_job_needs_device (self)) {
    open_report (self);
    return;
  }
  if ((self->drafts != NULL || read_drafts (self, &builder)) && replace_sources (self))
    complete (self, g_ptr_array_index (self->drafts, self->current), &builder);
  if (self->drafts != NULL)
    self->current = MIN (self->current, self->drafts->len - 1);
  draft = self->drafts != NULL ? g_ptr_array_index (self->drafts, self->current) : self->unbuilt;
  if (draft != NULL) {
    list_paths (self, draft);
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
