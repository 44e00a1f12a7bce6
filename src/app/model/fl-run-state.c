#include "fl-run-state.h"

#include "fl-properties.h"
#include "fl-wake.h"

enum {
  PROP_FRAME = 1,
  PROP_STATE,
  PROP_ACTIVE,
  PROP_PLAYING,
  PROP_WAITING,
  PROP_HAS_FRAME,
  PROP_HAS_WRONG_CELL,
  PROP_CAN_RECORD,
  PROP_FULL_SPEED,
  PROP_PAUSE_AT_FAULT,
  N_PROPS,
};

struct _FlRunState {
  GObject parent_instance;

  FlSession *session;
  GSource *session_changed;
  guint poll_source; /* A driver that hangs reports nothing, so the session is also polled. */

  FlSessionReport report;
  FlFrame *past_frame;  /* On show in place of the latest, or NULL. */
  FlKeptResult *result; /* Fills the report while there is no run, or NULL. */
  gint64 summary_us;    /* When "summary-changed" was last emitted. */

  gboolean flags[N_PROPS]; /* The boolean properties. */
};

G_DEFINE_FINAL_TYPE (FlRunState, fl_run_state, G_TYPE_OBJECT)

static GParamSpec *props[N_PROPS];
static guint summary_changed_signal, ended_signal, recorded_signal;

static void
set_flag (FlRunState *self, guint id, gboolean value)
{
  fl_property_update_boolean (self, props[id], &self->flags[id], value);
}

static gboolean
has_wrong_cell (const FlFrame *frame)
{
  if (frame == NULL)
    return FALSE;
  return frame->is_cumulative ? frame->totals.cells_wrong > 0 : frame->cells_wrong > 0;
}

static void
publish_summary (FlRunState *self)
{
  const FlFrame *frame = fl_run_state_get_frame (self);
  FlSessionState state = self->report.state;
  gboolean is_active = state != FL_SESSION_IDLE && state != FL_SESSION_FAILED;

  set_flag (self, PROP_ACTIVE, is_active);
  set_flag (self, PROP_PLAYING, is_active && !self->report.pause_wanted);
  set_flag (self, PROP_WAITING, self->report.slow_request != NULL);
  set_flag (self, PROP_HAS_FRAME, frame != NULL);
  set_flag (self, PROP_HAS_WRONG_CELL, has_wrong_cell (frame));
  set_flag (self, PROP_CAN_RECORD, is_active && frame != NULL);
  self->summary_us = g_get_monotonic_time ();
  g_signal_emit (self, summary_changed_signal, 0);
}

static gboolean
is_summary_due (FlRunState *self, const FlSessionReport *before)
{
  const FlSessionReport *now = &self->report;

  if (now->state != FL_SESSION_RUNNING || before->state != FL_SESSION_RUNNING)
    return TRUE;
  if (now->pause_wanted != before->pause_wanted || now->kernel_check != before->kernel_check)
    return TRUE;
  if ((now->frame->totals.cells_wrong > 0) != (before->frame->totals.cells_wrong > 0))
    return TRUE;
  return g_get_monotonic_time () >=
         self->summary_us + FL_SUMMARY_PERIOD_MS * G_TIME_SPAN_MILLISECOND;
}

/* When the check of the kernel ends, the session gives it to copies of the frames that it keeps.
 * Returns the frame that was replaced, or NULL. */
static FlFrame *
renew_past_frame (FlRunState *self)
{
  FlFrame *outdated = self->past_frame;
  FlFrame *checked;

  if (outdated == NULL || outdated->totals.kernel.state != FL_KERNEL_PENDING ||
      self->report.kernel_check == NULL)
    return NULL;
  checked = fl_session_ref_kept_frame (self->session, outdated->number);
  if (checked == NULL)
    return NULL;
  self->past_frame = checked;
  return outdated;
}

/* @shown_before was on show until now, and is still alive. */
static void
take_report (FlRunState *self, const FlFrame *shown_before, gboolean forces_summary)
{
  g_auto (FlSessionReport) before = self->report;
  const FlSessionReport *report = &self->report;
  FlFrame *outdated;

  fl_session_take_report (self->session, &self->report);
  if (self->result != NULL)
    fl_kept_result_fill_report (self->result, &self->report);
  outdated = renew_past_frame (self);

  if (fl_run_state_get_frame (self) != shown_before)
    g_object_notify_by_pspec (G_OBJECT (self), props[PROP_FRAME]);
  if (report->state != before.state)
    g_object_notify_by_pspec (G_OBJECT (self), props[PROP_STATE]);
  if (report->frames_recorded > 0 || report->recording_error != NULL)
    g_signal_emit (self, recorded_signal, 0, report->frames_recorded, report->recording_error);
  if (forces_summary || is_summary_due (self, &before))
    publish_summary (self);
  fl_frame_unref_later (g_steal_pointer (&before.frame));
  fl_frame_unref_later (outdated);
}

void
fl_run_state_refresh (FlRunState *self)
{
  take_report (self, fl_run_state_get_frame (self), FALSE);
}

static gboolean
on_session_changed (gpointer self)
{
  fl_run_state_refresh (self);
  return G_SOURCE_CONTINUE;
}

void
fl_run_state_start (FlRunState *self, FlDeviceInfo *device, const FlRunOptions *options)
{
  g_clear_object (&self->result);
  fl_session_start (self->session, device, options);
  fl_run_state_refresh (self);
}

void
fl_run_state_end (FlRunState *self)
{
  g_clear_object (&self->result);
  fl_session_start (self->session, NULL, NULL);
  g_signal_emit (self, ended_signal, 0);
  fl_run_state_look_back (self, NULL);
}

FlSession *
fl_run_state_get_session (FlRunState *self)
{
  return self->session;
}

const FlSessionReport *
fl_run_state_get_report (FlRunState *self)
{
  return &self->report;
}

FlFrame *
fl_run_state_get_frame (FlRunState *self)
{
  return self->past_frame != NULL ? self->past_frame : self->report.frame;
}

FlFrame *
fl_run_state_get_live_frame (FlRunState *self)
{
  return self->report.state != FL_SESSION_IDLE ? self->report.frame : NULL;
}

const FlTotals *
fl_run_state_get_totals (FlRunState *self)
{
  const FlFrame *latest = self->report.frame != NULL ? self->report.frame : self->past_frame;

  return latest != NULL ? &latest->totals : NULL;
}

const FlSensorSummary *
fl_run_state_get_sensors (FlRunState *self)
{
  gboolean has_no_run = self->report.frame == NULL && self->past_frame != NULL;

  return has_no_run ? &self->past_frame->totals.sensors : &self->report.sensors;
}

gboolean
fl_run_state_is_full_speed (FlRunState *self)
{
  return self->flags[PROP_FULL_SPEED];
}

void
fl_run_state_look_back (FlRunState *self, FlFrame *frame)
{
  const FlFrame *shown_before = fl_run_state_get_frame (self);
  FlFrame *past_before = self->past_frame;

  self->past_frame = frame != NULL ? fl_frame_ref (frame) : NULL;
  take_report (self, shown_before, TRUE);
  fl_frame_unref_later (past_before);
}

gboolean
fl_run_state_is_looking_back (FlRunState *self)
{
  return self->past_frame != NULL;
}

void
fl_run_state_go_to_frame (FlRunState *self, guint64 number)
{
  g_autoptr (FlFrame) frame = fl_run_state_ref_kept_frame (self, number);

  fl_session_set_paused (self->session, TRUE);
  /* While faults keep coming, a late frame may have been dropped since the timeline was drawn. */
  if (frame == NULL) {
    fl_run_state_refresh (self);
    number = fl_timeline_find_nearest (&self->report.timeline, number);
    frame = fl_run_state_ref_kept_frame (self, number);
  }
  fl_run_state_look_back (self, frame);
}

FlFrame *
fl_run_state_ref_kept_frame (FlRunState *self, guint64 number)
{
  FlFrame *first_bad;

  if (self->result == NULL)
    return fl_session_ref_kept_frame (self->session, number);
  first_bad = fl_kept_result_get_first_bad (self->result);
  if (first_bad == NULL || first_bad->number != number)
    return NULL;
  return fl_frame_ref (first_bad);
}

void
fl_run_state_show_result (FlRunState *self, FlKeptResult *result)
{
  g_set_object (&self->result, result);
  fl_run_state_look_back (self, NULL);
}

gboolean
fl_run_state_shows_result (FlRunState *self)
{
  return self->result != NULL;
}

void
fl_run_state_close (FlRunState *self)
{
  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_clear_pointer (&self->session, fl_session_free);
  g_clear_pointer (&self->session_changed, fl_wake_free);
  g_clear_pointer (&self->past_frame, fl_frame_unref);
  g_clear_object (&self->result);
  fl_session_report_clear (&self->report);
  self->report.state = FL_SESSION_IDLE;
}

static void
fl_run_state_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FlRunState *self = FL_RUN_STATE (object);

  if (id == PROP_FRAME)
    g_value_set_pointer (value, fl_run_state_get_frame (self));
  else if (id == PROP_STATE)
    g_value_set_uint (value, self->report.state);
  else
    g_value_set_boolean (value, self->flags[id]);
}

static void
fl_run_state_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FlRunState *self = FL_RUN_STATE (object);
  gboolean is_on = g_value_get_boolean (value);

  if (id == PROP_FULL_SPEED)
    fl_session_set_full_speed (self->session, is_on);
  else
    fl_session_set_pause_at_fault (self->session, is_on);
  set_flag (self, id, is_on);
}

static void
fl_run_state_dispose (GObject *object)
{
  fl_run_state_close (FL_RUN_STATE (object));

  G_OBJECT_CLASS (fl_run_state_parent_class)->dispose (object);
}

static void
fl_run_state_class_init (FlRunStateClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_run_state_get_property;
  object_class->set_property = fl_run_state_set_property;
  object_class->dispose = fl_run_state_dispose;

  props[PROP_FRAME] = g_param_spec_pointer ("frame", NULL, NULL, FL_PARAM_READABLE);
  props[PROP_STATE] =
      g_param_spec_uint ("state", NULL, NULL, 0, G_MAXUINT, FL_SESSION_IDLE, FL_PARAM_READABLE);
  props[PROP_ACTIVE] = fl_param_spec_boolean ("active");
  props[PROP_PLAYING] = fl_param_spec_boolean ("playing");
  props[PROP_WAITING] = fl_param_spec_boolean ("waiting");
  props[PROP_HAS_FRAME] = fl_param_spec_boolean ("has-frame");
  props[PROP_HAS_WRONG_CELL] = fl_param_spec_boolean ("has-wrong-cell");
  props[PROP_CAN_RECORD] = fl_param_spec_boolean ("can-record");
  props[PROP_FULL_SPEED] =
      g_param_spec_boolean ("full-speed", NULL, NULL, FALSE, FL_PARAM_READWRITE);
  props[PROP_PAUSE_AT_FAULT] =
      g_param_spec_boolean ("pause-at-fault", NULL, NULL, FALSE, FL_PARAM_READWRITE);
  g_object_class_install_properties (object_class, N_PROPS, props);

  summary_changed_signal = fl_signal_new ("summary-changed", FL_TYPE_RUN_STATE);
  ended_signal = fl_signal_new ("ended", FL_TYPE_RUN_STATE);
  recorded_signal = g_signal_new ("recorded", FL_TYPE_RUN_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_ERROR);
}

static void
fl_run_state_init (FlRunState *self)
{
  self->session_changed = fl_wake_new (on_session_changed, self);
  self->session = fl_session_new (self->session_changed);
  self->poll_source = g_timeout_add_seconds (1, on_session_changed, self);
}
