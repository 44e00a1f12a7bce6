#include "fl-case-folder.h"

#include "fl-case-file.h"
#include "fl-code.h"
#include "fl-file.h"
#include "fl-staging.h"
#include "fl-trace-cases.h"
#include "fl-trace-words.h"

#include <errno.h>
#include <glib/gi18n.h>

/* A chosen launch that has not been dealt with in full. */
typedef struct {
  const FlTraceLaunch *launch;
  FlSavedCase *saved; /* NULL until it is there without its outputs, like the rest. */
  FlStaging *staging;
  char *stem;
  GHashTable *files; /* The names of those that have been published. */
} Pending;

struct _FlCaseFolder {
  char *path;
  guint64 room_bytes;
  double timeout_seconds;
  GPtrArray *saved;

  FlTraceCases *cases; /* Of the capture's present trace, like the rest. */
  guint n_launches_seen;
  GPtrArray *pending;
};

static void
pending_free (gpointer data)
{
  Pending *self = data;

  g_clear_pointer (&self->staging, fl_staging_free);
  g_clear_pointer (&self->files, g_hash_table_unref);
  g_free (self->stem);
  g_free (self);
}

static void
saved_case_free (gpointer data)
{
  FlSavedCase *self = data;

  g_free (self->kernel);
  g_free (self->path);
  g_free (self);
}

FlCaseFolder *
fl_case_folder_new (const char *path, guint64 max_bytes, double timeout_seconds, GError **error)
{
  g_autofree char *any_file = g_build_filename (path, "any.case", NULL);
  FlCaseFolder *self;

  if (!fl_file_make_folder (path, error) || !fl_file_check_writable (any_file, error))
    return NULL;
  /* An earlier capture may have been killed. */
  fl_staging_remove_abandoned (path);
  self = g_new0 (FlCaseFolder, 1);
  self->path = g_strdup (path);
  self->room_bytes = max_bytes;
  self->timeout_seconds = timeout_seconds;
  self->saved = g_ptr_array_new_with_free_func (saved_case_free);
  self->pending = g_ptr_array_new_with_free_func (pending_free);
  return self;
}

void
fl_case_folder_free (FlCaseFolder *self)
{
  g_ptr_array_unref (self->pending);
  g_ptr_array_unref (self->saved);
  g_clear_pointer (&self->cases, fl_trace_cases_unref);
  g_free (self->path);
  g_free (self);
}

GPtrArray *
fl_case_folder_get_cases (FlCaseFolder *self)
{
  return self->saved;
}

static gboolean
claim_name (FlCaseFolder *self, Pending *pending, GError **error)
{
  g_autofree char *kernel =
      fl_code_replace (pending->launch->kernel->name, "[^A-Za-z0-9_]|(?<=.{100}).", "");
  g_autofree char *first = g_strdup_printf ("%s-%u", kernel, pending->launch->of_kernel);

  for (guint copy = 1; pending->staging == NULL; copy++) {
    fl_text_take (&pending->stem,
                  copy > 1 ? g_strdup_printf ("%s-%u", first, copy) : g_strdup (first));
    pending->staging = fl_staging_new (self->path, pending->stem);
    if (pending->staging == NULL && errno != EEXIST)
      return fl_fail (error, FL_ERROR_OUTPUT, "%s.", g_strerror (errno));
  }
  pending->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return TRUE;
}

static gboolean
publish (Pending *pending, const FlTest *test, GError **error)
{
  g_autoptr (FlDraft) draft = fl_draft_new_from_test (test);
  g_autoptr (GHashTable) files = fl_files_new ();
  g_autofree char *stem = g_strconcat (pending->stem, ".", NULL);
  char *text = fl_case_format (draft, FALSE, stem, files, error);
  g_autoptr (GBytes) bytes = NULL;
  gpointer name, contents;
  GHashTableIter iter;

  if (text == NULL)
    return FALSE;
  bytes = g_bytes_new_take (text, strlen (text));
  g_hash_table_iter_init (&iter, files);
  while (g_hash_table_iter_next (&iter, &name, &contents))
    if (g_hash_table_add (pending->files, g_strdup (name)) &&
        !fl_staging_write (pending->staging, name, contents, error))
      return FALSE;
  return fl_staging_publish (pending->staging, bytes, error);
}

static gboolean
reserve_room (FlCaseFolder *self, const FlCase *work, GError **error)
{
  g_autofree char *size = NULL;
  guint64 size_bytes = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    size_bytes +=
        fl_buffer_size (buffer) * ((buffer->contents != NULL) + (buffer->use == FL_USE_OUTPUT));
  }
  if (size_bytes <= self->room_bytes) {
    self->room_bytes -= size_bytes;
    return TRUE;
  }
  size = fl_format_bytes (size_bytes);
  /* Translators: a size, such as "12.0 MiB". */
  return fl_fail (error, FL_ERROR_MEMORY,
                  _ ("With %s of data, the launch would pass the size limit."), size);
}

static gboolean
save_inputs (FlCaseFolder *self, Pending *pending, const FlTest *test, GError **error)
{
  g_autoptr (FlTest) bare = fl_test_new (test->work);
  g_autofree char *name = NULL;

  if (!reserve_room (self, test->work, error) || !claim_name (self, pending, error) ||
      !publish (pending, bare, error))
    return FALSE;
  name = g_strconcat (pending->stem, ".case", NULL);
  pending->saved = g_new0 (FlSavedCase, 1);
  pending->saved->kernel = g_strdup (pending->launch->kernel->name);
  pending->saved->number = pending->launch->of_kernel;
  pending->saved->path = g_build_filename (self->path, name, NULL);
  g_ptr_array_add (self->saved, pending->saved);
  return TRUE;
}

static gboolean
save (FlCaseFolder *self, Pending *pending, GError **error)
{
  const FlTraceLaunch *launch = pending->launch;
  g_auto (FlLaunchCase) launch_case = { 0 };
  FlCase *work;

  if (!fl_trace_cases_read (self->cases, launch, &launch_case, error))
    return FALSE;
  work = launch_case.test->work;
  if (work->refusal != NULL)
    return fl_fail (error, FL_ERROR_BUILD, "%s", work->refusal);
  /* Left undefined, such memory is poisoned when the case runs, and a read of it shows. */
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_trace_use_is_unwritten (fl_trace_cases_get_trace (self->cases), launch,
                                   launch_case.uses[i]))
      fl_buffer_set_contents (fl_case_buffer (work, i), NULL);

  if (pending->saved == NULL && !save_inputs (self, pending, launch_case.test, error))
    return FALSE;
  if (launch->outputs_id != 0 && !publish (pending, launch_case.test, error))
    return FALSE;
  pending->saved->has_outputs = launch->outputs_id != 0;
  return TRUE;
}

static void
note_failure (FlCapture *capture, const Pending *pending, const GError *error)
{
  const FlTraceLaunch *launch = pending->launch;
  const char *format = pending->saved != NULL
                           ? _ ("The outputs of launch %1$u of “%2$s” were not saved. %3$s")
                           : _ ("Launch %1$u of “%2$s” was not saved. %3$s");
  const char *id = fl_trace_launch_get_omission_id (launch);

  if (id == NULL && g_error_matches (error, FL_ERROR, FL_ERROR_BUILD))
    id = "no-source";
  if (id == NULL)
    id = g_error_matches (error, FL_ERROR, FL_ERROR_MEMORY) ? "too-large" : "not-saved";
  fl_capture_add_note (
      capture, id, FALSE,
      g_strdup_printf (format, launch->of_kernel, launch->kernel->title, error->message));
}

/* Returns whether nothing more will come of it. */
static gboolean
update_pending (FlCaseFolder *self, FlCapture *capture, Pending *pending, gboolean has_ended)
{
  const FlTraceLaunch *launch = pending->launch;
  gboolean awaits_inputs =
      launch->inputs_id == 0 && launch->omission == FL_OMISSION_NONE && !has_ended;
  gboolean awaits_outputs =
      pending->saved != NULL && launch->outputs_id == 0 && launch->omission == FL_OMISSION_NONE;
  g_autoptr (GError) error = NULL;

  if (awaits_inputs || awaits_outputs)
    return has_ended;
  if (!save (self, pending, &error)) {
    note_failure (capture, pending, error);
    return TRUE;
  }
  return pending->saved->has_outputs || has_ended;
}

void
fl_case_folder_update (FlCaseFolder *self, FlCapture *capture, gboolean has_ended)
{
  FlTrace *trace = fl_capture_get_trace (capture);

  if (self->cases == NULL || fl_trace_cases_get_trace (self->cases) != trace) {
    g_ptr_array_set_size (self->pending, 0);
    g_clear_pointer (&self->cases, fl_trace_cases_unref);
    self->cases = fl_trace_cases_new (trace, NULL, self->timeout_seconds, NULL);
    self->n_launches_seen = 0;
  }
  while (self->n_launches_seen < trace->launches->len) {
    Pending pending = { .launch = fl_trace_launch (trace, ++self->n_launches_seen) };

    if (pending.launch->omission != FL_OMISSION_NOT_CHOSEN)
      g_ptr_array_add (self->pending, g_memdup2 (&pending, sizeof pending));
  }
  for (guint i = 0; i < self->pending->len;) {
    if (update_pending (self, capture, g_ptr_array_index (self->pending, i), has_ended))
      g_ptr_array_remove_index (self->pending, i);
    else
      i++;
  }
}
