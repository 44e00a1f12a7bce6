#include "fl-comparer.h"

#include "fl-later.h"

struct _FlComparer {
  GCancellable *cancellable;
  FlTraceCases *cases;
  FlComparedFunc func;
  gpointer data;

  /* The thread's own, while there is a launch. */
  const FlTraceLaunch *launch;
  FlLaunchChecker *checker;
  FlFrame *frame;
  FlStatus status;
};

FlComparer *
fl_comparer_new (FlTraceCases *cases, FlComparedFunc func, gpointer data)
{
  FlComparer *self = g_new (FlComparer, 1);

  *self = (FlComparer){ .cancellable = g_cancellable_new (), .func = func, .data = data };
  self->cases =
      fl_trace_cases_new (fl_trace_cases_get_trace (cases), fl_trace_cases_get_devices (cases),
                          fl_trace_cases_get_wait (cases)->timeout_seconds, self->cancellable);
  self->checker = fl_launch_checker_new (self->cases);
  return self;
}

static void
release (gpointer data)
{
  FlComparer *self = data;

  fl_launch_checker_free (self->checker);
  fl_trace_cases_unref (self->cases);
  g_object_unref (self->cancellable);
  g_free (self);
}

void
fl_comparer_free (FlComparer *self)
{
  g_cancellable_cancel (self->cancellable);
  if (!fl_comparer_is_busy (self))
    fl_release_later (self, release);
}

static void
compare_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  FlComparer *self = data;
  g_auto (FlLaunchResult) result = { 0 };

  self->frame = fl_launch_checker_check (self->checker, self->launch, &result);
  self->status = result.status;
  g_task_return_boolean (task, TRUE);
}

static void
on_compared (GObject *source, GAsyncResult *result, gpointer data)
{
  FlComparer *self = data;
  FlFrame *frame = g_steal_pointer (&self->frame);

  self->launch = NULL;
  if (g_cancellable_is_cancelled (self->cancellable))
    fl_release_later (self, release);
  else
    self->func (frame, self->status, self->data);
  fl_frame_unref_later (frame);
}

void
fl_comparer_start (FlComparer *self, const FlTraceLaunch *launch)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_compared, self);

  self->launch = launch;
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, compare_in_thread);
}

gboolean
fl_comparer_is_busy (FlComparer *self)
{
  return self->launch != NULL;
}
