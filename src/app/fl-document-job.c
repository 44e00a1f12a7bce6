#include "fl-document-job.h"

#include "fl-beside.h"
#include "fl-guess.h"
#include "fl-includes.h"
#include "fl-load.h"
#include "fl-open.h"
#include "fl-recipe.h"
#include "fl-text.h"

typedef struct {
  FlDocumentJob *job;
  FlBuilder builder;
} Reading;

/* A .sim cannot be read until its kernel builds, so the editor's text has to stand in here. */
static GPtrArray *
inspect_edited (const FlCase *work, gpointer data, GError **error)
{
  Reading *reading = data;
  FlDocumentJob *self = reading->job;

  g_clear_pointer (&self->unbuilt, fl_case_unref);
  self->unbuilt = fl_case_copy (work);
  if (self->source != NULL)
    fl_text_take (&self->unbuilt->source, g_strdup (self->source));
  return fl_inspect (self->unbuilt, &reading->builder, error);
}

static gboolean
read_drafts (FlDocumentJob *self, const FlBuilder *builder)
{
  g_autoptr (FlCase) blank = fl_case_new ("");
  Reading reading = { self, *builder };

  blank->path = g_strdup (self->path);
  fl_text_take (&blank->source_name, g_strdup (self->path));
  self->drafts =
      self->text != NULL
          ? fl_load_text (blank, self->text, NULL, inspect_edited, &reading, &self->error)
          : fl_load (self->path, NULL, inspect_edited, &reading, &self->error);
  if (self->drafts == NULL || !fl_drafts_choose (self->drafts, self->settings, &self->error))
    return FALSE;
  self->current = self->current < self->drafts->len ? self->current : 0;
  self->guessed = ((FlCase *) g_ptr_array_index (self->drafts, self->current))->launches->len == 0;
  return TRUE;
}

static gboolean
replace_sources (FlDocumentJob *self)
{
  for (guint i = 0; i < self->drafts->len; i++) {
    FlCase *draft = g_ptr_array_index (self->drafts, i);
    g_autofree char *path = g_strdup (draft->source_path);

    if (self->source != NULL)
      fl_text_take (&draft->source, g_strdup (self->source));
    else if (self->reread_source && path != NULL &&
             !fl_beside_read_source (draft, path, &self->error))
      return FALSE;
  }
  return TRUE;
}

static void
list_paths (FlDocumentJob *self, const FlCase *draft)
{
  g_free (fl_includes_expand (draft, self->paths, NULL));
  if (draft->source_path != NULL)
    g_ptr_array_add (self->paths, g_strdup (draft->source_path));
  for (guint i = 0; i < draft->buffers->len * FL_N_PLANES; i++) {
    const char *recipe = fl_case_buffer (draft, i / FL_N_PLANES)->recipes[i % FL_N_PLANES].text,
               *name;
    char *path;

    if (recipe != NULL && fl_recipe_split (recipe, &name) == FL_RECIPE_FILE &&
        (path = fl_beside_find (draft, name)) != NULL)
      g_ptr_array_add (self->paths, path);
  }
}

static void
complete (FlDocumentJob *self, FlCase *draft, const FlBuilder *builder)
{
  GPtrArray *signatures = fl_draft_set_up (draft, self->settings, self->guessed, self->signatures,
                                           builder, &self->error);
  const FlSignature *added;

  if (signatures == NULL)
    return;
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  self->signatures = signatures;
  if (self->added_kernel != NULL &&
      ((added = fl_signatures_find (signatures, self->added_kernel, &self->error)) == NULL ||
       !fl_guess_launch (draft, draft->launches->len, added, NULL, &self->error)))
    return;
  if (self->twin_path != NULL)
    self->twin = fl_open_twin (self->twin_path, draft, builder, &self->error);
}

gboolean
fl_document_job_needs_device (const FlDocumentJob *self)
{
  return self->drafts != NULL || self->text != NULL || !fl_path_is_report (self->path);
}

void
fl_document_job_run (FlDocumentJob *self, GCancellable *cancellable)
{
  FlBuilder builder = { self->device, { self->timeout_seconds, cancellable } };

  self->paths = g_ptr_array_new_with_free_func (g_free);
  if (!fl_document_job_needs_device (self)) {
    if ((self->report = fl_report_open (self->path, &self->error)) != NULL)
      g_ptr_array_add (self->drafts = fl_cases_new (), fl_case_copy (self->report->work));
    return;
  }
  if ((self->drafts != NULL || read_drafts (self, &builder)) && replace_sources (self))
    complete (self, g_ptr_array_index (self->drafts, self->current), &builder);
  if (self->drafts != NULL || self->unbuilt != NULL)
    list_paths (self, self->drafts != NULL ? g_ptr_array_index (self->drafts, self->current)
                                           : self->unbuilt);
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
  g_free (self->twin_path);
  g_clear_pointer (&self->drafts, g_ptr_array_unref);
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  g_clear_pointer (&self->unbuilt, fl_case_unref);
  g_clear_pointer (&self->report, fl_opened_report_free);
  g_clear_pointer (&self->twin, fl_case_unref);
  g_clear_pointer (&self->paths, g_ptr_array_unref);
  g_clear_error (&self->error);
  g_free (self);
}
