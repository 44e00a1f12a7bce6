#include "fl-check-job.h"

#include "fl-thread.h"
#include "fl-worker-cache.h"

#define N_OUTER_CANCELLABLES 2

static const char *const state_names[] = {
  [FL_KERNEL_CLEAN] = "clean",         [FL_KERNEL_PARTIAL] = "partial",
  [FL_KERNEL_UNCHECKED] = "unchecked", [FL_KERNEL_GUESSED] = "guessed",
  [FL_KERNEL_FAULTY] = "faulty",
};

struct _FlCheckJob {
  FlDeviceInfo *device;
  const FlRunOptions *options;
  FlCheckTask *task;
  FlFrame *frame; /* The thread lets go of it. */
  GError *error;

  GCancellable *cancellable;
  GCancellable *outer[N_OUTER_CANCELLABLES]; /* Any may be NULL. */
  gulong handlers[N_OUTER_CANCELLABLES];

  GThread *thread;       /* NULL once it has been joined. */
  FlKernelCheck *result; /* Atomic. */
};

static FlKernelCheck *
make_check (FlCheckJob *self)
{
  g_autoptr (FlFrame) frame = g_steal_pointer (&self->frame);
  g_autoptr (GError) error = NULL;
  FlCheckReport *report;
  FlKernelCheck *check;

  /* A kernel that has timed out may be endless, and more time would only be lost. */
  if (g_error_matches (self->error, FL_ERROR, FL_ERROR_TIMEOUT) &&
      !fl_check_task_has_ended (self->task))
    return fl_kernel_check_new_unchecked (self->error);
  report = fl_check_task_wait (self->task, &error);
  if (report == NULL)
    return fl_kernel_check_new_unchecked (error);

  check = self->options->check_kernel (&(FlCheckedRunInput){ .device = self->device,
                                                             .options = self->options,
                                                             .report = report,
                                                             .frame = frame,
                                                             .error = self->error,
                                                             .cancellable = self->cancellable });
  if (frame != NULL && !frame->basis.repeats)
    check->frame_number = frame->number;
  return check;
}

static gboolean
spares_workers (const FlKernelCheck *check)
{
  return check != NULL && check->report != NULL &&
         !fl_check_report_may_write_outside (check->report);
}

static gpointer
run (gpointer data)
{
  FlCheckJob *self = data;
  g_autoptr (FlKernelCheck) check = NULL;

  check = make_check (self);
  if (g_cancellable_is_cancelled (self->cancellable))
    return NULL;
  g_debug ("The kernel's check has ended: %s", state_names[check->summary.state]);
  if (self->options->worker_cache != NULL && spares_workers (check))
    fl_worker_cache_hand_over (self->options->worker_cache);
  if (self->options->on_checked != NULL)
    self->options->on_checked (check, self->options->data);
  g_atomic_pointer_set (&self->result, g_steal_pointer (&check));
  return NULL;
}

static void
on_cancelled (GCancellable *cancellable, gpointer task)
{
  fl_check_task_cancel (task);
}

FlCheckJob *
fl_check_job_start (const FlCheckJobInput *input)
{
  FlCheckJob *self = g_new (FlCheckJob, 1);

  *self = (FlCheckJob){
    .device = input->device,
    .options = input->options,
    .task = fl_check_task_ref (input->task),
    .frame = input->frame != NULL ? fl_frame_copy (input->frame) : NULL,
    .error = input->error != NULL ? g_error_copy (input->error) : NULL,
    .cancellable = g_cancellable_new (),
    .outer = { input->cancellable, input->options->check_cancellable },
  };
  g_cancellable_connect (self->cancellable, G_CALLBACK (on_cancelled), self->task, NULL);
  for (guint i = 0; i < N_OUTER_CANCELLABLES; i++)
    self->handlers[i] = fl_cancellable_forward (self->outer[i], self->cancellable);
  self->thread = fl_thread_new ("kernel-check", run, self);
  return self;
}

void
fl_check_job_free (FlCheckJob *self)
{
  for (guint i = 0; i < N_OUTER_CANCELLABLES; i++)
    g_cancellable_disconnect (self->outer[i], self->handlers[i]);
  g_cancellable_cancel (self->cancellable);
  fl_check_job_wait (self);
  g_object_unref (self->cancellable);
  g_clear_pointer (&self->result, fl_kernel_check_unref);
  g_clear_error (&self->error);
  fl_check_task_unref (self->task);
  g_free (self);
}

FlKernelCheck *
fl_check_job_peek (FlCheckJob *self)
{
  return g_atomic_pointer_get (&self->result);
}

FlKernelCheck *
fl_check_job_wait (FlCheckJob *self)
{
  if (self->thread != NULL)
    g_thread_join (g_steal_pointer (&self->thread));
  return self->result;
}

gboolean
fl_check_job_spares_workers (FlCheckJob *self)
{
  return spares_workers (fl_check_job_peek (self));
}
