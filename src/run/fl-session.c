#include "fl-session.h"

#include "fl-session-thread.h"
#include "fl-worker-cache.h"

/* From then on a frame is late, and the timeline goes on without it. */
#define LATE_FRAME_SECONDS 1

static void
wake_thread (FlSession *self)
{
  g_cond_signal (&self->requests_changed);
  fl_session_notify_changed (self);
}

FlSession *
fl_session_new (GSource *changed)
{
  FlSession *self = g_new0 (FlSession, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->requests_changed);
  self->changed = g_source_ref (changed);
  self->pointer_events = g_array_new (FALSE, FALSE, sizeof (FlPointerEvent));
  self->thread = g_thread_new ("session", fl_session_serve, self);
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
  FL_SESSION_LOCK (self);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->next_device, fl_device_info_unref);
  fl_run_options_release (&self->options);
  fl_session_stop_sensors (self);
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
  fl_session_end_recording (self);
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
  FL_SESSION_LOCK (self);

  self->report.pause_wanted = paused;
  self->steps_due = 0;
  wake_thread (self);
}

void
fl_session_step (FlSession *self)
{
  FL_SESSION_LOCK (self);

  self->report.pause_wanted = TRUE;
  self->steps_due++;
  wake_thread (self);
}

void
fl_session_set_pause_at_fault (FlSession *self, gboolean pause_at_fault)
{
  FL_SESSION_LOCK (self);

  self->pause_at_fault = pause_at_fault;
}

void
fl_session_set_full_speed (FlSession *self, gboolean full_speed)
{
  FL_SESSION_LOCK (self);

  self->full_speed = full_speed;
  wake_thread (self);
}

void
fl_session_set_plant (FlSession *self, FlPlant plant)
{
  FL_SESSION_LOCK (self);

  self->options.plant = plant;
  self->steps_due = MAX (self->steps_due, 1);
  wake_thread (self);
}

void
fl_session_clear_findings (FlSession *self)
{
  FL_SESSION_LOCK (self);

  self->clear_due = TRUE;
  self->steps_due = MAX (self->steps_due, 1);
  wake_thread (self);
}

void
fl_session_point (FlSession *self, FlPointerAction action, FlPixel pixel)
{
  FlPointerEvent event = { .action = action, .pixel = pixel };
  FL_SESSION_LOCK (self);

  if (self->report.state == FL_SESSION_RUNNING || action == FL_POINTER_RELEASE)
    g_array_append_val (self->pointer_events, event);
}

void
fl_session_record (FlSession *self, guint count, const FlSnapshotOptions *options,
                   const char *folder)
{
  FL_SESSION_LOCK (self);

  fl_session_end_recording (self);
  if (count > 0 && self->report.state != FL_SESSION_FAILED)
    self->recording =
        (FlSessionRecording){ .left = count, .options = *options, .folder = g_strdup (folder) };
  wake_thread (self);
}

FlFrame *
fl_session_ref_kept_frame (FlSession *self, guint64 number)
{
  FL_SESSION_LOCK (self);
  FlFrame *frame = fl_history_find (&self->history, number);

  return frame != NULL ? fl_frame_ref (frame) : NULL;
}

void
fl_session_take_report (FlSession *self, FlSessionReport *report)
{
  FL_SESSION_LOCK (self);

  fl_session_read_sensors (self);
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
