#include "fl-document.h"

#include "fl-document-private.h"
#include "fl-text.h"

#define UNTITLED "kernel.cl"

G_DEFINE_FINAL_TYPE (FlDocument, fl_document, G_TYPE_OBJECT)

const FlDocumentState *
fl_document_get_state (FlDocument *self)
{
  return &self->state;
}

const char *
fl_document_get_text (FlDocument *self)
{
  if (self->source != NULL)
    return self->source;
  if (self->state.file_text != NULL)
    return self->state.file_text;
  return self->state.draft != NULL ? fl_case_main_source (self->state.draft->work)->text : "";
}

gboolean
fl_document_is_spirv (FlDocument *self)
{
  const FlDocumentState *state = &self->state;

  return state->file_text == NULL && state->draft != NULL &&
         fl_case_program (state->draft->work, 0)->spirv != NULL;
}

gboolean
fl_document_is_settled (FlDocument *self)
{
  gboolean form_is_pending = self->pending.settings->len > 0 || self->pending.added_kernel != NULL;

  /* The guesses may still be following an edit. */
  form_is_pending |= !self->state.locks_form;
  return !self->is_saving && !(self->working != NULL && form_is_pending);
}

static void
on_files_changed (const char *const *paths, gpointer data)
{
  FlDocument *self = data;
  const FlDocumentState *state = &self->state;
  const char *source_path = NULL;
  const char *conflict = NULL;
  gboolean others_changed = TRUE;
  gboolean source_changed;

  g_signal_emit_by_name (self, "flush");
  if (state->draft != NULL && state->file_text == NULL)
    source_path = state->draft->source_path;
  source_changed = source_path != NULL && g_strv_contains (paths, source_path);
  /* Plain OpenCL C says nothing that the form does. */
  if (state->kind != FL_FILE_KERNEL && g_strv_contains (paths, state->path))
    self->file_changed = TRUE;

  if (self->file_changed && (state->source_edited || state->form_edited))
    conflict = state->path;
  else if (source_changed && state->source_edited)
    conflict = source_path;

  if (conflict != NULL) {
    others_changed = paths[1] != NULL || !g_str_equal (paths[0], conflict);
    g_signal_emit_by_name (self, "outdated", conflict);
  }
  if (conflict == NULL && (source_changed || self->file_changed))
    fl_document_reload (self);
  else if (others_changed)
    fl_document_build (self, NULL);
}

static void
forget_pending_edits (FlDocument *self)
{
  g_ptr_array_set_size (self->pending.settings, 0);
  g_clear_pointer (&self->pending.added_kernel, g_free);
}

static void
on_job_done (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (FlDocument) self = data;
  FlDocumentJob *job = g_task_get_task_data (G_TASK (result));
  FlDocumentState *state = &self->state;

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;
  g_clear_object (&self->working);
  /* What was typed meanwhile is a kernel or a whole file, and must not be taken for the other. */
  if (state->source_edited && (job->file_text != NULL) != (state->file_text != NULL)) {
    fl_document_build (self, NULL);
    return;
  }

  fl_document_state_take_results (state, job);
  state->is_working = state->locks_form = state->is_opening = FALSE;
  self->pending.reread_file = self->pending.reread_source = FALSE;
  /* Settings are applied after the build, so they wait for one that succeeds. */
  if (job->is_set_up || !g_error_matches (state->error, FL_ERROR, FL_ERROR_BUILD))
    forget_pending_edits (self);
  fl_watch_set_paths (self->watch, job->paths, job->started_us);
  g_signal_emit_by_name (self, "built");
  g_signal_emit_by_name (self, "settled");
}

static void
work_in_thread (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  fl_document_job_run (job, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
stop_working (FlDocument *self)
{
  g_cancellable_cancel (self->working);
  g_clear_object (&self->working);
  g_clear_pointer (&self->waiting, fl_document_job_free);
}

static void
give_device (FlDocument *self, FlDocumentJob *job)
{
  job->device = self->device != NULL ? fl_device_info_ref (self->device) : NULL;
  job->timeout_seconds = self->timeout_seconds;
  job->reference.devices = self->state.reference.devices;
  if (job->reference.devices != NULL)
    fl_device_list_ref (job->reference.devices);
}

static void
start_job (FlDocument *self, FlDocumentJob *job, gboolean locks_form)
{
  g_autoptr (GTask) task = NULL;

  stop_working (self);
  self->state.is_working = TRUE;
  self->state.locks_form |= locks_form;
  if (self->device == NULL && fl_document_job_needs_device (job)) {
    self->waiting = job;
    return;
  }
  give_device (self, job);
  self->working = g_cancellable_new ();
  /* As the task's source, the document could be finalised by the thread. */
  task = g_task_new (NULL, self->working, on_job_done, g_object_ref (self));
  g_task_set_task_data (task, job, (GDestroyNotify) fl_document_job_free);
  g_task_run_in_thread (task, work_in_thread);
  g_signal_emit_by_name (self, "working");
}

/* The job gets copies, since a run may be using the drafts. */
static FlDocumentJob *
job_new (FlDocument *self)
{
  const FlDocumentState *state = &self->state;
  gboolean edits_whole_file = state->file_text != NULL && self->source != NULL;
  FlDocumentJob *job = g_new (FlDocumentJob, 1);

  *job = (FlDocumentJob){ .path = g_strdup (state->path),
                          .on_disk = state->on_disk,
                          .text = g_strdup (edits_whole_file ? self->source : self->text),
                          .keeps_text = edits_whole_file,
                          .source = g_strdup (edits_whole_file ? NULL : self->source),
                          .reread_source = self->pending.reread_source,
                          .settings = g_strdupv ((GStrv) self->pending.settings->pdata),
                          .added_kernel = g_strdup (self->pending.added_kernel),
                          .kind = state->kind,
                          .current = state->current };
  /* A report's signatures come from no build, so a build must not be compared with them. */
  if (state->signatures != NULL && state->report == NULL)
    job->signatures = g_ptr_array_ref (state->signatures);
  if (state->drafts == NULL || state->file_text != NULL || self->pending.reread_file)
    return job;
  job->drafts = fl_drafts_new ();
  for (guint i = 0; i < state->drafts->len; i++)
    g_ptr_array_add (job->drafts, fl_draft_copy (g_ptr_array_index (state->drafts, i)));
  return job;
}

FlDocumentJob *
fl_document_make_job (FlDocument *self)
{
  FlDocumentJob *job = job_new (self);

  give_device (self, job);
  return job;
}

void
fl_document_set_device (FlDocument *self, FlDeviceList *devices, FlDeviceInfo *device,
                        double timeout_seconds)
{
  FlDocumentState *state = &self->state;
  gboolean is_new_list = devices != state->reference.devices;
  gboolean names_device =
      state->draft != NULL && state->draft->reference_device != NULL && state->report == NULL;

  g_clear_pointer (&self->device, fl_device_info_unref);
  g_clear_pointer (&state->reference.devices, fl_device_list_unref);
  self->device = device != NULL ? fl_device_info_ref (device) : NULL;
  state->reference.devices = fl_device_list_ref (devices);
  self->timeout_seconds = timeout_seconds;
  if (self->waiting != NULL && device != NULL)
    start_job (self, g_steal_pointer (&self->waiting), FALSE);
  else if (is_new_list && names_device)
    fl_document_build (self, NULL);
}

static void
close_file (FlDocument *self)
{
  stop_working (self);
  forget_pending_edits (self);
  g_hash_table_remove_all (self->edited_tests);
  g_clear_pointer (&self->watch, fl_watch_free);
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->source, g_free);
  fl_document_state_reset (&self->state);
  self->file_changed = FALSE;
  self->pending.reread_file = self->pending.reread_source = FALSE;
}

static void
begin_file (FlDocument *self, const char *path, const char *text)
{
  close_file (self);
  self->state.on_disk = text == NULL;
  self->state.path = text == NULL ? g_canonicalize_filename (path, NULL) : g_strdup (path);
  self->text = g_strdup (text);
  self->watch = fl_watch_new (on_files_changed, self);
}

void
fl_document_open (FlDocument *self, const char *path, const char *text, GStrv settings)
{
  begin_file (self, path != NULL ? path : UNTITLED, text);
  self->state.is_opening = TRUE;
  self->state.has_settings = settings != NULL;
  for (; settings != NULL && *settings != NULL; settings++)
    g_ptr_array_add (self->pending.settings, g_strdup (*settings));
  g_signal_emit_by_name (self, "opened");
  fl_document_build (self, NULL);
}

void
fl_document_open_launch (FlDocument *self, const char *name, FlDraft *draft, gboolean may_run)
{
  FlDocumentState *state = &self->state;

  begin_file (self, name, "");
  state->kind = FL_FILE_CASE;
  state->is_launch = TRUE;
  state->draft = fl_draft_ref (draft);
  state->drafts = fl_drafts_new ();
  g_ptr_array_add (state->drafts, fl_draft_ref (draft));
  state->report = g_new0 (FlOpenedReport, 1);
  g_signal_emit_by_name (self, "opened");
  g_signal_emit_by_name (self, "built");
  if (may_run)
    fl_document_build (self, NULL);
  else
    g_signal_emit_by_name (self, "settled");
}

void
fl_document_reload (FlDocument *self)
{
  g_clear_pointer (&self->source, g_free);
  self->state.source_edited = FALSE;
  self->pending.reread_source = TRUE;
  if (self->file_changed) {
    forget_pending_edits (self);
    g_hash_table_remove_all (self->edited_tests);
    self->state.form_edited = self->file_changed = FALSE;
    self->pending.reread_file = TRUE;
  }
  fl_document_build (self, NULL);
}

void
fl_document_keep_edits (FlDocument *self)
{
  self->file_changed = FALSE;
}

void
fl_document_set_source (FlDocument *self, const char *source)
{
  FlDocumentState *state = &self->state;

  /* An editor that showed nothing has nothing to do with a file that could not be read. */
  if (!state->source_edited && state->draft == NULL && state->file_text == NULL) {
    begin_file (self, UNTITLED, "");
    state->kind = FL_FILE_KERNEL;
  }
  fl_text_take (&self->source, g_strdup (source));
  state->source_edited = TRUE;
  g_signal_emit_by_name (self, "typed");
}

void
fl_document_note_form_edit (FlDocument *self)
{
  g_hash_table_add (self->edited_tests, GUINT_TO_POINTER (self->state.current));
  self->form_edits++;
  self->state.form_edited = TRUE;
  self->pending.reread_file = FALSE;
}

void
fl_document_build (FlDocument *self, const char *setting)
{
  if (setting != NULL) {
    g_ptr_array_add (self->pending.settings, g_strdup (setting));
    fl_document_note_form_edit (self);
  }
  start_job (self, job_new (self), TRUE);
}

void
fl_document_build_edited (FlDocument *self)
{
  start_job (self, job_new (self), FALSE);
}

static void
fl_document_dispose (GObject *object)
{
  FlDocument *self = FL_DOCUMENT (object);

  close_file (self);
  g_clear_pointer (&self->device, fl_device_info_unref);
  g_clear_pointer (&self->state.reference.devices, fl_device_list_unref);

  G_OBJECT_CLASS (fl_document_parent_class)->dispose (object);
}

static void
fl_document_finalize (GObject *object)
{
  FlDocument *self = FL_DOCUMENT (object);

  g_hash_table_unref (self->edited_tests);
  g_ptr_array_unref (self->pending.settings);

  G_OBJECT_CLASS (fl_document_parent_class)->finalize (object);
}

static void
fl_document_class_init (FlDocumentClass *klass)
{
  static const char *const signals[] = { "opened",  "working", "built", "edited",
                                         "settled", "flush",   "typed" };

  G_OBJECT_CLASS (klass)->dispose = fl_document_dispose;
  G_OBJECT_CLASS (klass)->finalize = fl_document_finalize;
  g_signal_new ("outdated", FL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_STRING);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], FL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  0);
}

static void
fl_document_init (FlDocument *self)
{
  self->edited_tests = g_hash_table_new (NULL, NULL);
  self->pending.settings = g_ptr_array_new_null_terminated (0, g_free, TRUE);
}
