#include "fl-check-task.h"

#include "fl-error.h"
#include <locale.h>

struct _FlCheckTask {
  FlCase *work;
  FlCheckerOptions options; /* With a cancellable of its own. */
  GCancellable *outer;      /* The caller's, or NULL. */
  gulong handler;
  locale_t locale;
  GThread *thread; /* NULL once it has been joined. */
  FlCheckReport *report;
  int has_ended;
};

static gpointer
run (gpointer data)
{
  FlCheckTask *self = data;
  g_autoptr (GError) error = NULL;

  uselocale (self->locale);
  self->report = fl_check_report_make (self->work, &self->options, &error);
  if (self->report == NULL)
    g_debug ("It is not known which work-items wrote the cells: %s", error->message);
  g_atomic_int_set (&self->has_ended, TRUE);
  return NULL;
}

FlCheckTask *
fl_check_task_start (FlCase *work, const FlCheckerOptions *options)
{
  FlCheckTask *self = g_new0 (FlCheckTask, 1);
  GCancellable *own = g_cancellable_new ();

  self->work = fl_case_ref (work);
  self->options = *options;
  self->options.wait.cancellable = own;
  self->outer = options->wait.cancellable;
  self->handler = fl_cancellable_forward (self->outer, own);
  self->locale = uselocale ((locale_t) 0);
  self->thread = g_thread_new ("check", run, self);
  return self;
}

void
fl_check_task_free (FlCheckTask *self)
{
  g_cancellable_disconnect (self->outer, self->handler);
  g_cancellable_cancel (self->options.wait.cancellable);
  fl_check_task_wait (self);
  g_clear_pointer (&self->report, fl_check_report_unref);
  g_object_unref (self->options.wait.cancellable);
  fl_case_unref (self->work);
  g_free (self);
}

FlCheckReport *
fl_check_task_peek (FlCheckTask *self)
{
  return g_atomic_int_get (&self->has_ended) ? self->report : NULL;
}

FlCheckReport *
fl_check_task_wait (FlCheckTask *self)
{
  if (self->thread != NULL)
    g_thread_join (g_steal_pointer (&self->thread));
  return self->report;
}
