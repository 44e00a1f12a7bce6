#include "fl-edit-check.h"

#include "fl-case-workload.h"
#include "fl-later.h"
#include "fl-properties.h"
#include "fl-run-check.h"

#include <glib/gi18n.h>

#define PAUSE_MS 600

/* A half-typed loop may never end, and would keep every core busy on one CPU driver after another.
 */
#define DEADLINE_SECONDS 20

struct _FlEditCheck {
  GObject parent_instance;

  FlDocument *document;
  FlEditState state;
  guint timer; /* For the pause, and then for the deadline. */
  GCancellable *working;
};

G_DEFINE_FINAL_TYPE (FlEditCheck, fl_edit_check, G_TYPE_OBJECT)

static guint changed_signal;

static FlDraft *
get_draft (const FlDocumentJob *job)
{
  return job->drafts != NULL ? g_ptr_array_index (job->drafts, job->current) : job->unbuilt;
}

static void
stop (FlEditCheck *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  g_cancellable_cancel (self->working);
  g_clear_object (&self->working);
}

static void
forget_result (FlEditCheck *self)
{
  fl_clear_later (&self->state.draft, fl_draft_unref);
  fl_clear_later (&self->state.check, fl_kernel_check_unref);
  g_clear_error (&self->state.error);
  self->state.serial++;
}

/* Takes over @error and @check, of which one is NULL. @draft may be too. */
static void
finish (FlEditCheck *self, FlDraft *draft, GError *error, FlKernelCheck *check)
{
  stop (self);
  forget_result (self);
  self->state.is_pending = FALSE;
  self->state.draft = draft != NULL ? fl_draft_ref (draft) : NULL;
  self->state.error = error;
  self->state.check = check;
  g_signal_emit (self, changed_signal, 0);
}

static gboolean
on_deadline (gpointer data)
{
  FlEditCheck *self = data;
  g_autoptr (GError) error = g_error_new (
      FL_ERROR, FL_ERROR_TIMEOUT,
      _ ("The check did not end within %d s. A loop may be endless, or the case too large."),
      DEADLINE_SECONDS);

  self->timer = 0;
  finish (self, NULL, NULL, fl_kernel_check_new_unchecked (error));
  return G_SOURCE_REMOVE;
}

static void
on_checked (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (FlEditCheck) self = data;
  GTask *task = G_TASK (result);
  FlDocumentJob *job = g_task_get_task_data (task);

  if (g_task_get_cancellable (task) == self->working)
    finish (self, get_draft (job), g_steal_pointer (&job->error),
            g_task_propagate_pointer (task, NULL));
}

static void
check_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  FlDocumentJob *job = data;
  FlRunOptions options = {
    .timeout_seconds = job->timeout_seconds,
    .reference = { .devices = job->reference.devices },
  };

  fl_document_job_run (job, cancellable);
  if (job->error != NULL) {
    g_task_return_pointer (task, NULL, NULL);
    return;
  }
  fl_config_init (&options.config, &fl_case_workload);
  options.draft = get_draft (job);
  g_task_return_pointer (task, fl_check_draft (job->device, &options, cancellable),
                         (GDestroyNotify) fl_kernel_check_unref);
}

static gboolean
on_paused (gpointer data)
{
  FlEditCheck *self = data;
  FlDocumentJob *job = fl_document_make_job (self->document);
  g_autoptr (GTask) task = NULL;

  self->timer = 0;
  if (job->device == NULL) {
    finish (self, NULL,
            g_error_new_literal (FL_ERROR, FL_ERROR_UNSUPPORTED, _ ("No OpenCL Device")), NULL);
    fl_document_job_free (job);
    return G_SOURCE_REMOVE;
  }
  self->timer = g_timeout_add_seconds (DEADLINE_SECONDS, on_deadline, self);
  self->working = g_cancellable_new ();
  task = g_task_new (NULL, self->working, on_checked, g_object_ref (self));
  g_task_set_task_data (task, job, (GDestroyNotify) fl_document_job_free);
  g_task_run_in_thread (task, check_in_thread);
  return G_SOURCE_REMOVE;
}

static gboolean
has_edits_to_check (FlEditCheck *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  /* A stranger's report runs only when the user says so, and a broken file is no kernel yet. */
  if (!state->source_edited || state->report != NULL || state->file_text != NULL)
    return FALSE;
  return state->draft == NULL || !g_str_equal (fl_document_get_text (self->document),
                                               fl_case_main_source (state->draft->work)->text);
}

static void
leave_edits (FlEditCheck *self)
{
  stop (self);
  if (!self->state.is_edited)
    return;
  forget_result (self);
  self->state.is_edited = FALSE;
  self->state.is_pending = FALSE;
  g_signal_emit (self, changed_signal, 0);
}

static void
reconsider (FlEditCheck *self)
{
  gboolean was_pending = self->state.is_pending;

  if (!has_edits_to_check (self)) {
    leave_edits (self);
    return;
  }
  stop (self);
  self->timer = g_timeout_add (PAUSE_MS, on_paused, self);
  self->state.is_edited = TRUE;
  self->state.is_pending = TRUE;
  if (!was_pending)
    g_signal_emit (self, changed_signal, 0);
}

/* The user may have typed on during the build. */
static void
on_document_changed (FlEditCheck *self)
{
  if (self->state.is_edited)
    reconsider (self);
}

FlEditCheck *
fl_edit_check_new (FlDocument *document)
{
  FlEditCheck *self = g_object_new (FL_TYPE_EDIT_CHECK, NULL);

  self->document = g_object_ref (document);
  fl_connect (document, "typed", reconsider, self);
  fl_connect (document, "built", on_document_changed, self);
  fl_connect (document, "edited", on_document_changed, self);
  fl_connect (document, "working", leave_edits, self);
  fl_connect (document, "opened", leave_edits, self);
  return self;
}

const FlEditState *
fl_edit_check_get_state (FlEditCheck *self)
{
  return &self->state;
}

static void
fl_edit_check_dispose (GObject *object)
{
  FlEditCheck *self = FL_EDIT_CHECK (object);

  stop (self);
  forget_result (self);
  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->document, self);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fl_edit_check_parent_class)->dispose (object);
}

static void
fl_edit_check_class_init (FlEditCheckClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fl_edit_check_dispose;

  changed_signal = fl_signal_new ("changed", FL_TYPE_EDIT_CHECK);
}

static void
fl_edit_check_init (FlEditCheck *self)
{
}
