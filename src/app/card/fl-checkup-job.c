#include "fl-checkup-job.h"

#include "fl-texture.h"
#include "fl-widgets.h"
#include "fl-workloads.h"

/* Twice the size at which it is shown, for screens with a scale factor. */
#define THUMBNAIL_SIDE 208
#define PROGRESS_STEPS 50

typedef struct {
  FlCheckupResult *result;
  GdkTexture *thumbnail;
} Finished;

struct _FlCheckupJob {
  GPtrArray *devices;
  double timeout_seconds;
  GSource *changed;
  GCancellable *cancellable;
  GAsyncQueue *finished;
  int progress; /* In PROGRESS_STEPS; atomic. */
};

static void
finished_free (gpointer data)
{
  Finished *finished = data;

  g_clear_pointer (&finished->result, fl_checkup_result_free);
  g_clear_object (&finished->thumbnail);
  g_free (finished);
}

static void
job_clear (gpointer data)
{
  FlCheckupJob *self = data;

  g_ptr_array_unref (self->devices);
  g_source_unref (self->changed);
  g_object_unref (self->cancellable);
  g_async_queue_unref (self->finished);
}

static gboolean
on_progress (double fraction, gpointer data)
{
  FlCheckupJob *self = data;
  int steps = (int) (fraction * PROGRESS_STEPS);

  if (g_atomic_int_exchange (&self->progress, steps) != steps)
    g_source_set_ready_time (self->changed, 0);
  return !g_cancellable_is_cancelled (self->cancellable);
}

static gpointer
work (gpointer data)
{
  FlCheckupJob *self = data;
  guint count = fl_workloads_count ();

  for (guint i = 0;
       i < self->devices->len * count && !g_cancellable_is_cancelled (self->cancellable); i++) {
    Finished *finished = g_new0 (Finished, 1);
    FlCheckupResult *result =
        fl_checkup_run (g_ptr_array_index (self->devices, i / count), fl_workloads[i % count],
                        self->timeout_seconds, self->cancellable, on_progress, self);

    finished->result = result;
    finished->thumbnail =
        result->frame != NULL ? fl_thumbnail_draw (result->frame, THUMBNAIL_SIDE) : NULL;
    /* A good run can be repeated; a bad one may not recur, so its frame is kept. */
    if (result->totals.cells_wrong == 0)
      g_clear_pointer (&result->frame, fl_frame_unref);
    g_atomic_int_set (&self->progress, 0);
    g_async_queue_push (self->finished, finished);
    g_source_set_ready_time (self->changed, 0);
  }
  g_atomic_rc_box_release_full (self, job_clear);
  return NULL;
}

FlCheckupJob *
fl_checkup_job_start (GPtrArray *devices, double timeout_seconds, GSource *changed)
{
  FlCheckupJob *self = g_atomic_rc_box_new (FlCheckupJob);

  *self = (FlCheckupJob){
    .devices = g_ptr_array_ref (devices),
    .timeout_seconds = timeout_seconds,
    .changed = g_source_ref (changed),
    .cancellable = g_cancellable_new (),
    .finished = g_async_queue_new_full (finished_free),
  };
  g_thread_unref (g_thread_new ("checkup", work, g_atomic_rc_box_acquire (self)));
  return self;
}

void
fl_checkup_job_stop (FlCheckupJob *self)
{
  g_cancellable_cancel (self->cancellable);
  g_atomic_rc_box_release_full (self, job_clear);
}

double
fl_checkup_job_get_progress (FlCheckupJob *self)
{
  return (double) g_atomic_int_get (&self->progress) / PROGRESS_STEPS;
}

FlCheckupResult *
fl_checkup_job_take (FlCheckupJob *self, GdkTexture **thumbnail)
{
  g_autofree Finished *finished = g_async_queue_try_pop (self->finished);

  if (finished == NULL)
    return NULL;
  *thumbnail = finished->thumbnail;
  return finished->result;
}
