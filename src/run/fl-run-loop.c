#include "fl-run-loop.h"

/* The loop is over when this reaches 1. */
static double
measure_progress (const FlRunLoop *loop, const FlProgress *progress, guint64 frames, double seconds)
{
  double done = 0;

  if (loop->one_round && progress->has_rounds)
    done = progress->rounds;
  else if (loop->frames > 0)
    done = (double) frames / (double) loop->frames;
  if (loop->seconds > 0)
    done = MAX (done, seconds / loop->seconds);

  if (frames < loop->least_frames)
    done = MIN (done, (double) frames / (double) loop->least_frames);
  if (loop->covers_all && progress->share_unchecked > 0)
    done = MIN (done, 1 - progress->share_unchecked);
  return done;
}

/* @result may be NULL. The loop itself keeps no frame, so that their blocks are soon used again. */
static gboolean
run_frames (FlRun *run, const FlRunLoop *loop, FlRunResult *result, GError **error)
{
  gint64 start_us = g_get_monotonic_time ();
  gboolean has_rounds = FALSE;

  for (guint64 count = 1;; count++) {
    gboolean is_last = count == loop->frames && count >= loop->least_frames && !has_rounds;
    FlPace pace = is_last && !loop->goes_on ? FL_PACE_LAST : loop->pace;
    g_autoptr (FlFrame) frame = NULL;
    g_autoptr (GError) cause = NULL;
    double seconds, done;

    if (loop->before_frame != NULL && !loop->before_frame (run, &pace, loop->data))
      return TRUE;
    frame = fl_run_advance (run, pace, error);
    if (frame == NULL)
      return FALSE;
    if (result != NULL)
      fl_run_result_add_frame (result, frame);

    if (count == 1 && loop->skips_warm_up)
      start_us = g_get_monotonic_time ();
    seconds = (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
    done = measure_progress (loop, &frame->progress, count, seconds);
    has_rounds = loop->one_round && frame->progress.has_rounds;

    if (loop->on_frame != NULL && !loop->on_frame (frame, done, loop->data, &cause)) {
      if (cause == NULL)
        return TRUE;
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
    if (done >= 1 || (loop->until_fault && frame->cells_wrong > 0))
      return TRUE;
  }
}

gboolean
fl_run_loop (FlRun *run, const FlRunLoop *loop, GError **error)
{
  return run_frames (run, loop, NULL, error);
}

void
fl_run_to_end (FlDeviceInfo *device, const FlRunOptions *options, const FlRunLoop *loop,
               GCancellable *cancellable, FlRunResult *result)
{
  g_autoptr (FlSensorMonitor) since_start = fl_sensor_monitor_new (device);
  g_autoptr (FlRun) run = fl_run_new (device, options, cancellable, &result->error);
  FlKernelCheck *check;

  if (run == NULL) {
    g_debug ("The run did not start: %s", result->error->message);
    if (fl_error_is_symptom (result->error))
      result->totals.sensors = fl_sensor_monitor_get_summary (since_start);
    return;
  }
  run_frames (run, loop, result, &result->error);
  check = fl_run_finish_check (run, result->error);
  if (check != NULL)
    result->kernel_check = fl_kernel_check_ref (check);
  result->totals = *fl_run_get_totals (run);
  g_debug ("The run ended after %" G_GUINT64_FORMAT " frames, with the status %s",
           result->totals.frames_checked,
           fl_status_id (fl_totals_get_status (&result->totals, result->error)));
}

void
fl_run_result_add_frame (FlRunResult *self, FlFrame *frame)
{
  if (frame->cells_wrong > 0 && self->first_bad == NULL)
    self->first_bad = fl_frame_ref (frame);
  if (frame->cells_wrong > 0 || self->first_bad == NULL || frame->is_cumulative) {
    g_clear_pointer (&self->latest, fl_frame_unref);
    self->latest = fl_frame_ref (frame);
  }
}

FlFrame *
fl_run_result_get_frame (const FlRunResult *self)
{
  if (self->first_bad != NULL && !self->first_bad->is_cumulative)
    return self->first_bad;
  return self->latest;
}

void
fl_run_result_clear (FlRunResult *self)
{
  g_clear_pointer (&self->first_bad, fl_frame_unref);
  g_clear_pointer (&self->latest, fl_frame_unref);
  g_clear_pointer (&self->kernel_check, fl_kernel_check_unref);
  g_clear_error (&self->error);
}
