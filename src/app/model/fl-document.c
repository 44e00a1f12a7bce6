#include "fl-document.h"

#include "fl-image-input.h"
#include "fl-text.h"
#include "fl-watch.h"

#define UNTITLED "kernel.cl"

struct _FlDocument {
  GObject parent_instance;

  FlDocumentState state;
  FlDeviceInfo *device;
  double timeout_seconds;
  char *text;               /* Of a case that has no file. */
  char *source;             /* The editor's, if it differs from the file's. */
  GHashTable *edited_tests; /* The indexes of the drafts that the form has changed. */
  guint form_edits;         /* Counts them, so that a save can tell if one came meanwhile. */
  gboolean file_changed;    /* On disk, and the user has not said which to keep. */

  /* A new job cancels the last, so every job is asked for these until one has done them. */
  struct {
    gboolean reread_file;
    gboolean reread_source;
    GPtrArray *settings;
    char *added_kernel;
  } pending;

  FlDocumentJob *waiting; /* For a device. */
  GCancellable *working;
  gboolean is_saving;
  FlWatch *watch;
};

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

#define TAKE_OVER(place, from, free)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_clear_pointer (&(place), free);                                                              \
    (place) = g_steal_pointer (&(from));                                                           \
  }                                                                                                \
  G_STMT_END

static void
take_results (FlDocument *self, FlDocumentJob *job)
{
  FlDocumentState *state = &self->state;

  TAKE_OVER (state->drafts, job->drafts, g_ptr_array_unref);
  TAKE_OVER (state->draft, job->unbuilt, fl_draft_unref);
  TAKE_OVER (state->signatures, job->signatures, g_ptr_array_unref);
  TAKE_OVER (state->reference.twin, job->reference.twin, fl_draft_unref);
  TAKE_OVER (state->report, job->report, fl_opened_report_free);
  TAKE_OVER (state->error, job->error, g_error_free);
  TAKE_OVER (state->file_text, job->file_text, g_free);
  /* Edits go back to the file that they were made in. */
  if (!state->source_edited)
    TAKE_OVER (state->file, job->file, fl_source_file_free);
  g_clear_pointer (&state->reference.device, fl_device_info_unref);
  if (job->reference.device != NULL)
    state->reference.device = fl_device_info_ref (job->reference.device);
  if (state->drafts != NULL) {
    g_clear_pointer (&state->draft, fl_draft_unref);
    state->draft = fl_draft_ref (g_ptr_array_index (state->drafts, job->current));
  }
  state->error_line = job->error_line;
  state->kind = job->kind;
  state->current = job->current;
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

  take_results (self, job);
  state->is_working = state->is_opening = FALSE;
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
start_job (FlDocument *self, FlDocumentJob *job)
{
  g_autoptr (GTask) task = NULL;

  stop_working (self);
  self->state.is_working = TRUE;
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
  job->signatures = state->signatures != NULL ? g_ptr_array_ref (state->signatures) : NULL;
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
    start_job (self, g_steal_pointer (&self->waiting));
  else if (is_new_list && names_device)
    fl_document_build (self, NULL);
}

static void
close_file (FlDocument *self)
{
  FlDocumentState *state = &self->state;

  stop_working (self);
  forget_pending_edits (self);
  g_hash_table_remove_all (self->edited_tests);
  g_clear_pointer (&self->watch, fl_watch_free);
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->source, g_free);
  g_free (state->path);
  g_free (state->file_text);
  g_clear_pointer (&state->file, fl_source_file_free);
  g_clear_pointer (&state->drafts, g_ptr_array_unref);
  g_clear_pointer (&state->draft, fl_draft_unref);
  g_clear_pointer (&state->signatures, g_ptr_array_unref);
  g_clear_pointer (&state->reference.twin, fl_draft_unref);
  g_clear_pointer (&state->reference.device, fl_device_info_unref);
  g_clear_pointer (&state->report, fl_opened_report_free);
  g_clear_error (&state->error);
  *state = (FlDocumentState){ .serial = state->serial + 1, .reference = state->reference };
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

static void
note_form_edit (FlDocument *self)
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
    note_form_edit (self);
  }
  start_job (self, job_new (self));
}

void
fl_document_add_launch (FlDocument *self, const char *kernel)
{
  fl_text_take (&self->pending.added_kernel, g_strdup (kernel));
  note_form_edit (self);
  fl_document_build (self, NULL);
}

/* Takes over @draft. */
static void
replace_draft (FlDocument *self, guint index, FlDraft *draft)
{
  FlDocumentState *state = &self->state;

  fl_draft_unref (g_ptr_array_index (state->drafts, index));
  g_ptr_array_index (state->drafts, index) = draft;
  if (index == state->current) {
    g_clear_pointer (&state->draft, fl_draft_unref);
    state->draft = fl_draft_ref (draft);
  }
}

void
fl_document_choose_test (FlDocument *self, guint index)
{
  FlDocumentState *state = &self->state;

  if (state->drafts == NULL || index >= state->drafts->len)
    return;
  state->current = index;
  replace_draft (self, index, fl_draft_ref (g_ptr_array_index (state->drafts, index)));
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
    replace_draft (self, i, draft);
  }
  note_form_edit (self);
  fl_document_build (self, NULL);
}

void
fl_document_edit (FlDocument *self, FlDraft *draft)
{
  FlDocumentState *state = &self->state;

  replace_draft (self, state->current, draft);
  note_form_edit (self);
  /* Options may mend a build, and a twin may have borrowed the launch. */
  if (state->error != NULL || state->report != NULL || draft->reference_path != NULL ||
      state->is_working)
    fl_document_build (self, NULL);
  else
    g_signal_emit_by_name (self, "edited");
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
    replace_draft (self, i, draft);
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
    replace_draft (self, i, draft);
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
