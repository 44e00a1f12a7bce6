#include "fl-session.h"

#include "fl-run-loop.h"
#include "fl-worker-cache.h"

/* A little faster than a screen's 60 Hz, so that each refresh has a new frame. */
#define FRAME_PERIOD_US 16000
#define RATE_PERIOD_US 500000
/* From then on a frame is late, and the timeline goes on without it. */
#define LATE_FRAME_SECONDS 1

typedef struct {
  FlPointerAction action;
  FlPixel pixel;
} PointerEvent;

typedef struct {
  guint left;
  guint saved;
  FlSnapshotOptions options;
  char *folder;
} Recording;

struct _FlSession {
  GThread *thread;
  GSource *changed;
  GMutex lock; /* Guards all below. The thread never holds it while it works or waits. */
  GCond requests_changed;

  gboolean closing;
  FlDeviceInfo *next_device; /* A run that is waiting to begin. */
  FlRunOptions options;
  GCancellable *cancellable; /* Of the newest run. */
  gboolean pause_at_fault;
  gboolean full_speed;
  gboolean clear_due;
  guint steps_due;
  GArray *pointer_events;
  Recording recording;

  gint64 frame_start_us;    /* 0 between frames. */
  FlSensorMonitor *sensors; /* Of the newest run, until it fails; may be NULL. */
  FlHistory history;
  FlSessionReport report;
};

#define LOCK(self)                                                                                 \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

static void
notify_changed (FlSession *self)
{
  g_source_set_ready_time (self->changed, 0);
}

static void
wake_thread (FlSession *self)
{
  g_cond_signal (&self->requests_changed);
  notify_changed (self);
}

static void
end_recording (FlSession *self)
{
  self->report.frames_recorded += self->recording.saved;
  g_free (self->recording.folder);
  self->recording = (Recording){ 0 };
}

static gboolean
has_work (FlSession *self)
{
  return !self->report.pause_wanted || self->steps_due > 0 || self->recording.left > 0 ||
         self->report.frame == NULL;
}

/* Returns FALSE when the run is over. */
static gboolean
wait_for_turn (FlSession *self, GCancellable *cancellable, gint64 due_us)
{
  while (!g_cancellable_is_cancelled (cancellable)) {
    if (!has_work (self)) {
      self->report.state = FL_SESSION_PAUSED;
      self->report.frames_per_second = 0;
      notify_changed (self);
      g_cond_wait (&self->requests_changed, &self->lock);
    } else if (self->full_speed || self->steps_due > 0 ||
               self->options.config.workload->is_unpaced || g_get_monotonic_time () >= due_us) {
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
    PointerEvent event = g_array_index (self->pointer_events, PointerEvent, i);

    fl_run_point (run, event.action, event.pixel);
  }
  g_array_set_size (self->pointer_events, 0);
  self->steps_due -= self->steps_due > 0;
}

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
  self->recording.saved += error == NULL;
  if (--self->recording.left == 0 || error != NULL)
    end_recording (self);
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
  notify_changed (self);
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
  LOCK (self);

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
  LOCK (self);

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
  LOCK (self);

  fl_text_take (&self->report.slow_request, g_strdup (doing));
  notify_changed (self);
}

/* No further frame may come to bring the check, so the frames so far get it. */
static void
on_checked (FlKernelCheck *check, gpointer data)
{
  Pacer *pacer = data;
  FlSession *self = pacer->session;
  LOCK (self);

  if (g_cancellable_is_cancelled (pacer->cancellable))
    return;
  g_clear_pointer (&self->report.kernel_check, fl_kernel_check_unref);
  self->report.kernel_check = fl_kernel_check_ref (check);
  fl_frame_update_kernel_check (&self->report.frame, check);
  fl_history_set_kernel_check (&self->history, check);
  notify_changed (self);
}

static void
read_sensors (FlSession *self)
{
  FlSessionReport *report = &self->report;

  if (self->sensors == NULL)
    return;
  report->current_sensors = fl_sensor_monitor_get_reading (self->sensors);
  report->sensors = fl_sensor_monitor_get_summary (self->sensors);
  if (report->frame != NULL)
    report->sensors.first_error = report->frame->totals.sensors.first_error;
}

static void
stop_sensors (FlSession *self)
{
  read_sensors (self);
  g_clear_pointer (&self->sensors, fl_sensor_monitor_free);
  self->report.current_sensors = (FlSensorReading){ 0 };
}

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
    end_recording (self);
    stop_sensors (self);
    notify_changed (self);
  }
  g_mutex_unlock (&self->lock);
  if (run != NULL)
    fl_run_finish_check (run, error);
  g_clear_pointer (&run, fl_run_free);
  g_mutex_lock (&self->lock);
}

static gpointer
serve (gpointer data)
{
  FlSession *self = data;
  LOCK (self);

  while (!self->closing) {
    if (self->next_device != NULL)
      run_next (self);
    else
      g_cond_wait (&self->requests_changed, &self->lock);
  }
  return NULL;
}

FlSession *
fl_session_new (GSource *changed)
{
  FlSession *self = g_new0 (FlSession, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->requests_changed);
  self->changed = g_source_ref (changed);
  self->pointer_events = g_array_new (FALSE, FALSE, sizeof (PointerEvent));
  self->thread = g_thread_new ("session", serve, self);
  return self;
}

void
fl_session_free (FlSession *self)
{
  g_mutex_lock (&self->lock);
  self->closing = TRUE;
  g_mutex_unlock (&self->lock);
  fl_session_start (self, NULL, NULL);
  g_thread_join (self->thread);
  fl_worker_cache_end_idle (fl_worker_cache_get_lasting ());

  fl_session_report_clear (&self->report);
  g_clear_object (&self->cancellable);
  g_array_unref (self->pointer_events);
  g_source_unref (self->changed);
  g_cond_clear (&self->requests_changed);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
fl_session_start (FlSession *self, FlDeviceInfo *device, const FlRunOptions *options)
{
  LOCK (self);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->next_device, fl_device_info_unref);
  fl_run_options_release (&self->options);
  stop_sensors (self);
  self->report.sensors = (FlSensorSummary){ 0 };
  if (device != NULL) {
    self->sensors = fl_sensor_monitor_new (device);
    self->cancellable = g_cancellable_new ();
    self->next_device = fl_device_info_ref (device);
    self->options = *options;
    fl_run_options_hold (&self->options);
  }

  self->steps_due = 0;
  g_array_set_size (self->pointer_events, 0);
  end_recording (self);
  fl_history_clear (&self->history);
  fl_frame_unref_later (g_steal_pointer (&self->report.frame));
  g_clear_error (&self->report.error);
  fl_kernel_check_unref_later (g_steal_pointer (&self->report.kernel_check));
  self->report.frames_per_second = 0;
  self->report.state = device != NULL ? FL_SESSION_STARTING : FL_SESSION_IDLE;
  wake_thread (self);
}

void
fl_session_set_paused (FlSession *self, gboolean paused)
{
  LOCK (self);

  self->report.pause_wanted = paused;
  self->steps_due = 0;
  wake_thread (self);
}

void
fl_session_step (FlSession *self)
{
  LOCK (self);

  self->report.pause_wanted = TRUE;
  self->steps_due++;
  wake_thread (self);
}

void
fl_session_set_pause_at_fault (FlSession *self, gboolean pause_at_fault)
{
  LOCK (self);

  self->pause_at_fault = pause_at_fault;
}

void
fl_session_set_full_speed (FlSession *self, gboolean full_speed)
{
  LOCK (self);

  self->full_speed = full_speed;
  wake_thread (self);
}

void
fl_session_set_plant (FlSession *self, FlPlant plant)
{
  LOCK (self);

  self->options.plant = plant;
  self->steps_due = MAX (self->steps_due, 1);
  wake_thread (self);
}

void
fl_session_clear_findings (FlSession *self)
{
  LOCK (self);

  self->clear_due = TRUE;
  self->steps_due = MAX (self->steps_due, 1);
  wake_thread (self);
}

void
fl_session_point (FlSession *self, FlPointerAction action, FlPixel pixel)
{
  PointerEvent event = { action, pixel };
  LOCK (self);

  if (self->report.state == FL_SESSION_RUNNING || action == FL_POINTER_RELEASE)
    g_array_append_val (self->pointer_events, event);
}

void
fl_session_record (FlSession *self, guint count, const FlSnapshotOptions *options,
                   const char *folder)
{
  LOCK (self);

  end_recording (self);
  if (count > 0 && self->report.state != FL_SESSION_FAILED)
    self->recording = (Recording){ count, 0, *options, g_strdup (folder) };
  wake_thread (self);
}

FlFrame *
fl_session_ref_kept_frame (FlSession *self, guint64 number)
{
  LOCK (self);
  FlFrame *frame = fl_history_find (&self->history, number);

  return frame != NULL ? fl_frame_ref (frame) : NULL;
}

void
fl_session_take_report (FlSession *self, FlSessionReport *report)
{
  LOCK (self);

  read_sensors (self);
  *report = self->report;
  report->slow_request = g_strdup (report->slow_request);
  report->frames_to_record = self->recording.left;
  if (self->frame_start_us != 0)
    report->seconds_waiting = (double) (g_get_monotonic_time () - self->frame_start_us) / 1e6;
  if (report->seconds_waiting >= LATE_FRAME_SECONDS &&
      !fl_sensor_summary_is_empty (&report->sensors))
    fl_timeline_add_waiting (&self->history.timeline, report->seconds_waiting,
                             &report->current_sensors);
  report->timeline = self->history.timeline;
  if (report->frame != NULL)
    fl_frame_ref (report->frame);
  if (report->kernel_check != NULL)
    fl_kernel_check_ref (report->kernel_check);
  if (report->error != NULL)
    report->error = g_error_copy (report->error);
  self->report.frames_recorded = 0;
  self->report.recording_error = NULL;
}

void
fl_session_report_clear (FlSessionReport *report)
{
  g_clear_pointer (&report->frame, fl_frame_unref);
  fl_kernel_check_unref_later (g_steal_pointer (&report->kernel_check));
  g_clear_error (&report->error);
  g_clear_error (&report->recording_error);
  g_clear_pointer (&report->slow_request, g_free);
}
