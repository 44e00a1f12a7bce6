#include "fl-check-task.h"

#include "fl-error.h"
#include "fl-thread.h"

struct _FlCheckTask {
  FlCase *work;
  FlCheckerOptions options; /* With a cancellable of its own. */
  GCancellable *outer;      /* The caller's, or NULL. */
  gulong handler;

  GMutex lock;     /* Held while the thread is joined. */
  GThread *thread; /* NULL once it has been joined. */

  /* The thread sets these, in this order. */
  FlCheckReport *report;
  GError *error;
  int has_ended;
};

static gpointer
run (gpointer data)
{
  FlCheckTask *self = data;

  self->report = fl_check_report_make (self->work, &self->options, &self->error);
  if (self->report == NULL)
    g_debug ("The case could not be run with checks: %s", self->error->message);
  g_atomic_int_set (&self->has_ended, TRUE);
  return NULL;
}

FlCheckTask *
fl_check_task_start (FlCase *work, const FlCheckerOptions *options)
{
  FlCheckTask *self = g_atomic_rc_box_new0 (FlCheckTask);
  GCancellable *own = g_cancellable_new ();

  g_mutex_init (&self->lock);
  self->work = fl_case_ref (work);
  self->options = *options;
  self->options.wait.cancellable = own;
  self->outer = options->wait.cancellable;
  self->handler = fl_cancellable_forward (self->outer, own);
  self->thread = fl_thread_new ("check", run, self);
  return self;
}

FlCheckTask *
fl_check_task_ref (FlCheckTask *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlCheckTask *self = data;

  g_cancellable_disconnect (self->outer, self->handler);
  fl_check_task_cancel (self);
  fl_check_task_wait (self, NULL);
  g_clear_pointer (&self->report, fl_check_report_unref);
  g_clear_error (&self->error);
  g_object_unref (self->options.wait.cancellable);
  fl_case_unref (self->work);
  g_mutex_clear (&self->lock);
}

void
fl_check_task_unref (FlCheckTask *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
fl_check_task_cancel (FlCheckTask *self)
{
  g_cancellable_cancel (self->options.wait.cancellable);
}

gboolean
fl_check_task_has_ended (FlCheckTask *self)
{
  return g_atomic_int_get (&self->has_ended);
}

FlCheckReport *
fl_check_task_peek (FlCheckTask *self)
{
  return fl_check_task_has_ended (self) ? self->report : NULL;
}

FlCheckReport *
fl_check_task_wait (FlCheckTask *self, GError **error)
{
  g_mutex_lock (&self->lock);
  if (self->thread != NULL)
    g_thread_join (g_steal_pointer (&self->thread));
  g_mutex_unlock (&self->lock);

  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->report;
}
