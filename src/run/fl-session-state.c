#include "fl-session-state.h"

void
fl_session_notify_changed (FlSession *self)
{
  g_source_set_ready_time (self->changed, 0);
}

void
fl_session_end_recording (FlSession *self)
{
  self->report.frames_recorded += self->recording.saved;
  g_free (self->recording.folder);
  self->recording = (FlSessionRecording){ 0 };
}

void
fl_session_read_sensors (FlSession *self)
{
  FlSessionReport *report = &self->report;

  if (self->sensors == NULL)
    return;
  report->current_sensors = fl_sensor_monitor_get_reading (self->sensors);
  report->sensors = fl_sensor_monitor_get_summary (self->sensors);
  if (report->frame != NULL)
    report->sensors.first_error = report->frame->totals.sensors.first_error;
}

void
fl_session_stop_sensors (FlSession *self)
{
  fl_session_read_sensors (self);
  g_clear_pointer (&self->sensors, fl_sensor_monitor_free);
  self->report.current_sensors = (FlSensorReading){ 0 };
}
