#include "fl-document.h"

#include "fl-case-file.h"
#include "fl-document-job.h"
#include "fl-file.h"
#include "fl-text.h"
#include "fl-watch.h"

#define UNTITLED "kernel.cl"

struct _FlDocument {
  GObject parent_instance;

  FlDocumentState state;
  FlDeviceInfo *device;
  double timeout_seconds;
  char *text;   /* Of a case that has no file. */
  char *source; /* The editor's, if it differs from the file's. */
  gboolean guessed;
  gboolean case_file_changed;
  FlDocumentJob *waiting; /* For a device. */
  GCancellable *working;
  FlWatch *watch;
};

G_DEFINE_FINAL_TYPE (FlDocument, fl_document, G_TYPE_OBJECT)

typedef struct {
  FlCase *draft;
  char *case_path; /* NULL if only the source is saved. */
  gboolean writes_source;
} Saving;

const FlDocumentState *
fl_document_get_state (FlDocument *self)
{
  return &self->state;
}

static void
on_file_changed (const char *path, gpointer data)
{
  FlDocument *self = data;
  const FlDocumentState *state = &self->state;
  gboolean is_source = state->draft != NULL && g_strcmp0 (path, state->draft->source_path) == 0;
  gboolean is_case = !self->guessed && g_str_equal (path, state->path);

  self->case_file_changed |= is_case;
  if ((state->source_edited && (is_source || is_case)) || (state->form_edited && is_case))
    g_signal_emit_by_name (self, "outdated");
  else if (is_source || is_case)
    fl_document_reload (self);
  else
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
on_job_done (GObject *source, GAsyncResult *result, gpointer unused)
{
  FlDocument *self = FL_DOCUMENT (source);
  FlDocumentJob *job = g_task_get_task_data (G_TASK (result));
  FlDocumentState *state = &self->state;

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;

  g_clear_object (&self->working);
  TAKE_OVER (state->drafts, job->drafts, g_ptr_array_unref);
  TAKE_OVER (state->draft, job->unbuilt, fl_case_unref);
  TAKE_OVER (state->signatures, job->signatures, g_ptr_array_unref);
  TAKE_OVER (state->reference.twin, job->twin, fl_case_unref);
  TAKE_OVER (state->report, job->report, fl_opened_report_free);
  TAKE_OVER (state->error, job->error, g_error_free);
  if (state->drafts != NULL) {
    g_clear_pointer (&state->draft, fl_case_unref);
    state->draft = fl_case_ref (g_ptr_array_index (state->drafts, job->current));
  }
  state->current = job->current;
  state->is_working = FALSE;
  self->guessed = job->guessed;

  if (state->on_disk)
    g_ptr_array_insert (job->paths, 0, g_strdup (state->path));
  g_clear_pointer (&self->watch, fl_watch_free);
  self->watch = fl_watch_new (job->paths, on_file_changed, self);
  g_signal_emit_by_name (self, "built");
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
start_job (FlDocument *self, FlDocumentJob *job)
{
  g_autoptr (GTask) task = NULL;

  stop_working (self);
  self->state.is_working = TRUE;
  if (self->device == NULL && fl_document_job_needs_device (job)) {
    self->waiting = job;
    return;
  }
  job->device = self->device != NULL ? fl_device_info_ref (self->device) : NULL;
  job->timeout_seconds = self->timeout_seconds;
  self->working = g_cancellable_new ();
  task = g_task_new (self, self->working, on_job_done, NULL);
  g_task_set_task_data (task, job, (GDestroyNotify) fl_document_job_free);
  g_task_run_in_thread (task, work_in_thread);
  g_signal_emit_by_name (self, "working");
}

/* The job gets copies, since a run may be using the drafts. */
static FlDocumentJob *
job_new (FlDocument *self)
{
  const FlDocumentState *state = &self->state;
  FlDocumentJob *job = g_new (FlDocumentJob, 1);

  *job = (FlDocumentJob){ .path = g_strdup (state->path),
                          .text = g_strdup (self->text),
                          .source = g_strdup (self->source),
                          .twin_path = g_strdup (state->twin_path),
                          .current = state->current,
                          .guessed = self->guessed };
  job->signatures = state->signatures != NULL ? g_ptr_array_ref (state->signatures) : NULL;
  job->drafts = state->drafts != NULL ? fl_cases_new () : NULL;
  for (guint i = 0; state->drafts != NULL && i < state->drafts->len; i++)
    g_ptr_array_add (job->drafts, fl_case_copy (g_ptr_array_index (state->drafts, i)));
  return job;
}

void
fl_document_set_device (FlDocument *self, FlDeviceList *devices, FlDeviceInfo *device,
                        double timeout_seconds)
{
  g_clear_pointer (&self->device, fl_device_info_unref);
  g_clear_pointer (&self->state.reference.devices, fl_device_list_unref);
  self->device = device != NULL ? fl_device_info_ref (device) : NULL;
  self->state.reference.devices = fl_device_list_ref (devices);
  self->timeout_seconds = timeout_seconds;
  if (self->waiting != NULL && device != NULL)
    start_job (self, g_steal_pointer (&self->waiting));
}

static void
close_file (FlDocument *self)
{
  FlDocumentState *state = &self->state;

  stop_working (self);
  g_clear_pointer (&self->watch, fl_watch_free);
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->source, g_free);
  g_free (state->path);
  g_free (state->twin_path);
  g_clear_pointer (&state->drafts, g_ptr_array_unref);
  g_clear_pointer (&state->draft, fl_case_unref);
  g_clear_pointer (&state->signatures, g_ptr_array_unref);
  g_clear_pointer (&state->reference.twin, fl_case_unref);
  g_clear_pointer (&state->report, fl_opened_report_free);
  g_clear_error (&state->error);
  *state = (FlDocumentState){ .serial = state->serial + 1, .reference = state->reference };
  self->guessed = self->case_file_changed = FALSE;
}

void
fl_document_open (FlDocument *self, const char *path, const char *text, GStrv settings)
{
  FlDocumentJob *job;

  close_file (self);
  self->state.on_disk = text == NULL;
  self->state.path = text == NULL ? g_canonicalize_filename (path, NULL)
                                  : g_strdup (path != NULL ? path : UNTITLED);
  self->text = g_strdup (text);
  job = job_new (self);
  job->settings = g_strdupv (settings);
  start_job (self, job);
}

void
fl_document_reload (FlDocument *self)
{
  FlDocumentJob *job;

  g_clear_pointer (&self->source, g_free);
  self->state.source_edited = FALSE;
  self->state.form_edited &= !self->case_file_changed;
  if (self->case_file_changed)
    g_clear_pointer (&self->state.drafts, g_ptr_array_unref);
  self->case_file_changed = FALSE;
  job = job_new (self);
  job->reread_source = TRUE;
  start_job (self, job);
}

void
fl_document_set_source (FlDocument *self, const char *source)
{
  fl_text_take (&self->source, g_strdup (source));
  self->state.source_edited = TRUE;
  if (self->state.path == NULL) {
    self->state.path = g_strdup (UNTITLED);
    self->text = g_strdup ("");
  }
}

void
fl_document_build (FlDocument *self, const char *setting)
{
  FlDocumentJob *job = job_new (self);

  job->settings = setting != NULL ? g_strdupv ((char *[]){ (char *) setting, NULL }) : NULL;
  self->state.form_edited |= setting != NULL;
  start_job (self, job);
}

void
fl_document_add_launch (FlDocument *self, const char *kernel)
{
  FlDocumentJob *job = job_new (self);

  job->added_kernel = g_strdup (kernel);
  self->state.form_edited = TRUE;
  start_job (self, job);
}

void
fl_document_choose_test (FlDocument *self, guint index)
{
  self->state.current = index;
  fl_document_build (self, NULL);
}

void
fl_document_set_reference (FlDocument *self, const char *twin_path, FlDeviceInfo *device)
{
  fl_text_take (&self->state.twin_path, g_strdup (twin_path));
  g_clear_pointer (&self->state.reference.device, fl_device_info_unref);
  self->state.reference.device = device != NULL ? fl_device_info_ref (device) : NULL;
  fl_document_build (self, NULL);
}

void
fl_document_edit (FlDocument *self, FlCase *draft)
{
  FlDocumentState *state = &self->state;

  fl_case_unref (g_ptr_array_index (state->drafts, state->current));
  g_ptr_array_index (state->drafts, state->current) = fl_case_ref (draft);
  TAKE_OVER (state->draft, draft, fl_case_unref);
  state->form_edited = TRUE;
  /* Options may mend a build, and a twin may have borrowed the launch. */
  if (state->error != NULL || state->report != NULL || state->twin_path != NULL ||
      state->is_working)
    fl_document_build (self, NULL);
  else
    g_signal_emit_by_name (self, "edited");
}

static gboolean
is_case_file (FlDocument *self)
{
  return self->state.on_disk && g_str_has_suffix (self->state.path, ".case");
}

gboolean
fl_document_needs_new_file (FlDocument *self)
{
  const FlDocumentState *state = &self->state;

  return !is_case_file (self) &&
         (state->form_edited || state->draft == NULL || state->draft->source_path == NULL);
}

static void
saving_free (gpointer data)
{
  Saving *self = data;

  fl_case_unref (self->draft);
  g_free (self->case_path);
  g_free (self);
}

static gboolean
write_source (const FlCase *draft, GError **error)
{
  FlTextForm form = { 0 };
  g_autoptr (GBytes) bytes = NULL;

  g_free (fl_text_file_read (draft->source_path, &form, NULL));
  return fl_file_replace (draft->source_path, bytes = fl_text_encode (draft->source, &form), error);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Saving *self = data;
  GError *error = NULL;

  if ((!self->writes_source || write_source (self->draft, &error)) &&
      (self->case_path == NULL || fl_case_save (self->draft, self->case_path, &error)))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
fl_document_save (FlDocument *self, const char *path, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, data);
  const FlDocumentState *state = &self->state;
  Saving *saving = g_new0 (Saving, 1);

  saving->draft = state->draft != NULL ? fl_case_copy (state->draft) : fl_case_new ("");
  if (self->source != NULL)
    fl_text_take (&saving->draft->source, g_strdup (self->source));
  /* A copy under a new name leaves the original kernel file as it was. */
  if (path != NULL && state->source_edited)
    g_clear_pointer (&saving->draft->source_path, g_free);
  saving->writes_source = state->source_edited && saving->draft->source_path != NULL;
  saving->case_path = g_strdup (
      path != NULL                                                            ? path
      : is_case_file (self) && (state->form_edited || !saving->writes_source) ? state->path
                                                                              : NULL);

  g_clear_pointer (&self->watch, fl_watch_free);
  g_task_set_task_data (task, saving, saving_free);
  g_task_run_in_thread (task, save_in_thread);
}

gboolean
fl_document_save_finish (FlDocument *self, GAsyncResult *result, GError **error)
{
  const Saving *saving = g_task_get_task_data (G_TASK (result));
  FlDocumentState *state = &self->state;

  if (!g_task_propagate_boolean (G_TASK (result), error))
    return FALSE;
  if (saving->case_path != NULL) {
    fl_text_take (&state->path, g_canonicalize_filename (saving->case_path, NULL));
    g_clear_pointer (&self->text, g_free);
    g_clear_pointer (&state->drafts, g_ptr_array_unref);
    state->on_disk = TRUE;
  }
  /* The user may have typed on meanwhile. */
  state->source_edited = self->source != NULL && !g_str_equal (self->source, saving->draft->source);
  state->form_edited = FALSE;
  fl_document_build (self, NULL);
  return TRUE;
}

static void
fl_document_dispose (GObject *object)
{
  FlDocument *self = FL_DOCUMENT (object);

  close_file (self);
  g_clear_pointer (&self->device, fl_device_info_unref);
  g_clear_pointer (&self->state.reference.device, fl_device_info_unref);
  g_clear_pointer (&self->state.reference.devices, fl_device_list_unref);

  G_OBJECT_CLASS (fl_document_parent_class)->dispose (object);
}

static void
fl_document_class_init (FlDocumentClass *klass)
{
  static const char *const signals[] = { "working", "built", "edited", "outdated" };

  G_OBJECT_CLASS (klass)->dispose = fl_document_dispose;
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], FL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  0);
}

static void
fl_document_init (FlDocument *self)
{
}
