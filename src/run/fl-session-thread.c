#include "fl-session-thread.h"

#include "fl-run-loop.h"
#include "fl-text.h"
#include "fl-worker-cache.h"

/* A little faster than a screen's 60 Hz, so that each refresh has a new frame. */
#define FRAME_PERIOD_US 16000
#define RATE_PERIOD_US 500000

static gboolean
has_work (FlSession *self)
{
  return !self->report.pause_wanted || self->steps_due > 0 || self->recording.left > 0 ||
         self->report.frame == NULL;
}

static gboolean
is_paced (FlSession *self)
{
  return !self->full_speed && self->steps_due == 0 && !self->options.config.workload->is_unpaced;
}

/* Returns FALSE when the run is over. */
static gboolean
wait_for_turn (FlSession *self, GCancellable *cancellable, gint64 due_us)
{
  while (!g_cancellable_is_cancelled (cancellable)) {
    if (!has_work (self)) {
      self->report.state = FL_SESSION_PAUSED;
      self->report.frames_per_second = 0;
      fl_session_notify_changed (self);
      g_cond_wait (&self->requests_changed, &self->lock);
    } else if (!is_paced (self) || g_get_monotonic_time () >= due_us) {
      return TRUE;
    } else {
      g_cond_wait_until (&self->requests_changed, &self->lock, due_us);
    }
  }
  return FALSE;
}

static void
apply_requests (FlSession *self, FlRun *run)
{
  guint64 frames_before = fl_run_get_totals (run)->frames_checked;

  fl_run_set_plant (run, self->options.plant);
  if (self->clear_due)
    fl_run_clear_findings (run);
  if (fl_run_get_totals (run)->frames_checked < frames_before)
    fl_sensor_monitor_reset (self->sensors);
  self->clear_due = FALSE;
  for (guint i = 0; i < self->pointer_events->len; i++) {
    FlPointerEvent event = g_array_index (self->pointer_events, FlPointerEvent, i);

    fl_run_point (run, event.action, event.pixel);
  }
  g_array_set_size (self->pointer_events, 0);
  if (self->steps_due > 0)
    self->steps_due--;
}

/* It lets go of the lock while it writes. */
static void
record (FlSession *self, FlFrame *frame)
{
  FlSnapshotOptions options = self->recording.options;
  g_autofree char *folder = g_strdup (self->recording.folder);
  g_autoptr (GError) error = NULL;

  g_mutex_unlock (&self->lock);
  fl_snapshot_save_numbered (frame, &options, folder, &error);
  g_mutex_lock (&self->lock);

  if (g_strcmp0 (folder, self->recording.folder) != 0)
    return;
  if (error == NULL)
    self->recording.saved++;
  self->recording.left--;
  if (self->recording.left == 0 || error != NULL)
    fl_session_end_recording (self);
  if (self->report.recording_error == NULL)
    self->report.recording_error = g_steal_pointer (&error);
}

static void
publish (FlSession *self, FlFrame *made)
{
  g_autoptr (FlFrame) frame = fl_frame_ref (made);

  /* The check may have ended since the frame was made. */
  if (self->report.kernel_check != NULL)
    fl_frame_update_kernel_check (&frame, self->report.kernel_check);
  if (self->pause_at_fault && frame->cells_wrong > 0 && frame->totals.frames_wrong == 1) {
    self->report.pause_wanted = TRUE;
    self->steps_due = 0;
  }
  if (frame->totals.frames_checked == 1)
    fl_history_clear (&self->history);
  fl_history_add (&self->history, frame);
  g_clear_pointer (&self->report.frame, fl_frame_unref);
  self->report.frame = fl_frame_ref (frame);
  self->report.state = self->report.pause_wanted ? FL_SESSION_PAUSED : FL_SESSION_RUNNING;
  fl_session_notify_changed (self);
  if (self->recording.left > 0)
    record (self, frame);
}

/* The timing of one run's frames. */
typedef struct {
  FlSession *session;
  GCancellable *cancellable;
  gint64 due_us; /* When the next frame may begin. */
  gint64 rate_start_us;
  guint rate_frames;
} Pacer;

static void
measure_rate (Pacer *pacer, gint64 now_us)
{
  FlSessionReport *report = &pacer->session->report;
  gint64 elapsed_us = now_us - pacer->rate_start_us;

  if (report->state != FL_SESSION_RUNNING || elapsed_us >= RATE_PERIOD_US) {
    if (report->state == FL_SESSION_RUNNING)
      report->frames_per_second = 1e6 * pacer->rate_frames / (double) elapsed_us;
    pacer->rate_start_us = now_us;
    pacer->rate_frames = 0;
  }
  pacer->rate_frames++;
}

static gboolean
before_frame (FlRun *run, FlPace *pace, gpointer data)
{
  Pacer *pacer = data;
  FlSession *self = pacer->session;
  gint64 now_us;
  FL_SESSION_LOCK (self);

  if (!wait_for_turn (self, pacer->cancellable, pacer->due_us))
    return FALSE;
  if (self->report.pause_wanted)
    *pace = FL_PACE_LAST;
  else if (self->full_speed)
    *pace = FL_PACE_FULL;

  now_us = g_get_monotonic_time ();
  measure_rate (pacer, now_us);
  pacer->due_us = CLAMP (pacer->due_us, now_us - FRAME_PERIOD_US, now_us) + FRAME_PERIOD_US;
  apply_requests (self, run);
  self->frame_start_us = now_us;
  return TRUE;
}

static gboolean
on_frame (FlFrame *frame, double fraction_done, gpointer data, GError **error)
{
  Pacer *pacer = data;
  FlSession *self = pacer->session;
  FL_SESSION_LOCK (self);

  self->frame_start_us = 0;
  if (g_cancellable_is_cancelled (pacer->cancellable))
    return FALSE;
  publish (self, frame);
  pacer->due_us += (gint64) (frame->simulation->seconds_per_frame * G_USEC_PER_SEC);
  return TRUE;
}

static void
on_slow (const char *doing, gpointer data)
{
  FlSession *self = ((Pacer *) data)->session;
  FL_SESSION_LOCK (self);

  fl_text_take (&self->report.slow_request, g_strdup (doing));
  fl_session_notify_changed (self);
}

/* No further frame may come to bring the check, so the frames so far get it. */
static void
on_checked (FlKernelCheck *check, gpointer data)
{
  Pacer *pacer = data;
  FlSession *self = pacer->session;
  FL_SESSION_LOCK (self);

  if (g_cancellable_is_cancelled (pacer->cancellable))
    return;
  g_clear_pointer (&self->report.kernel_check, fl_kernel_check_unref);
  self->report.kernel_check = fl_kernel_check_ref (check);
  fl_frame_update_kernel_check (&self->report.frame, check);
  fl_history_set_kernel_check (&self->history, check);
  fl_session_notify_changed (self);
}

/* Called with the lock held, which it lets go of while it works. */
static void
run_next (FlSession *self)
{
  g_autoptr (FlDeviceInfo) device = g_steal_pointer (&self->next_device);
  g_autoptr (GCancellable) cancellable = g_object_ref (self->cancellable);
  FlRunOptions options = self->options;
  g_autoptr (GError) error = NULL;
  Pacer pacer = { .session = self, .cancellable = cancellable };
  FlRunLoop loop = {
    .pace = FL_PACE_STEADY, .before_frame = before_frame, .on_frame = on_frame, .data = &pacer
  };
  FlRun *run;

  options.on_slow = on_slow;
  options.on_checked = on_checked;
  options.data = &pacer;
  fl_run_options_hold (&options);
  g_mutex_unlock (&self->lock);
  if (options.check_kernel != NULL && options.draft != NULL)
    options.worker_cache = fl_worker_cache_get_lasting ();
  else
    fl_worker_cache_end_idle (fl_worker_cache_get_lasting ());
  run = fl_run_new (device, &options, cancellable, &error);
  fl_run_options_release (&options);
  if (run != NULL)
    fl_run_loop (run, &loop, &error);
  if (error != NULL)
    g_debug ("The session's run ended: %s", error->message);
  g_mutex_lock (&self->lock);
  self->frame_start_us = 0;

  if (!g_cancellable_is_cancelled (cancellable)) {
    self->report.state = FL_SESSION_FAILED;
    self->report.error = error != NULL ? g_error_copy (error) : NULL;
    self->report.frames_per_second = 0;
    fl_session_end_recording (self);
    fl_session_stop_sensors (self);
    fl_session_notify_changed (self);
  }
  g_mutex_unlock (&self->lock);
  if (run != NULL)
    fl_run_finish_check (run, error);
  g_clear_pointer (&run, fl_run_free);
  g_mutex_lock (&self->lock);
}

gpointer
fl_session_serve (gpointer data)
{
  FlSession *self = data;
  FL_SESSION_LOCK (self);

  while (!self->closing) {
    if (self->next_device != NULL)
      run_next (self);
    else
      g_cond_wait (&self->requests_changed, &self->lock);
  }
  return NULL;
}
