/* The run that is on show: a session's, or a kept result in its place. It follows the session's
 * thread, and itself belongs to the main thread. Only fl_run_state_close() can block.
 *
 * Properties:
 *   "frame"           the FlFrame on show or NULL, as a pointer; it changes with every frame
 *   "state"           an FlSessionState
 *   "active"          a run is starting, running or paused
 *   "playing"         it is active, and no pause has been asked for
 *   "waiting"         the driver has been busy with one request for a while
 *   "has-frame", "has-wrong-cell"  of the frame on show
 *   "can-record"      it is active, and has a frame
 *   "full-speed", "pause-at-fault" writable
 *
 * Signals:
 *   "summary-changed" when the totals or the error are worth showing again: at once for a change of
 *       state or a first fault, otherwise no faster than a person reads
 *   "ended" when a run is over, before its frame is taken away
 *   "recorded" (the number of frames, GError or NULL) when a recording has ended */
#pragma once

#include "fl-kept-result.h"

#define FL_TYPE_RUN_STATE (fl_run_state_get_type ())
G_DECLARE_FINAL_TYPE (FlRunState, fl_run_state, FL, RUN_STATE, GObject)

/* Numbers that change faster than this cannot be read, and each change costs a layout. */
#define FL_SUMMARY_PERIOD_MS 125

/* Ends the session and waits for its thread. Afterwards the object can only be read. */
void fl_run_state_close (FlRunState *self);

void fl_run_state_start (FlRunState *self, FlDeviceInfo *device, const FlRunOptions *options);
/* Leaves nothing on show. */
void fl_run_state_end (FlRunState *self);

/* For pausing, stepping, pointing and recording; start and end runs through the calls above. NULL
 * once the object has been closed. */
FlSession *fl_run_state_get_session (FlRunState *self);

/* Takes the session's news now, without waiting for the main loop. */
void fl_run_state_refresh (FlRunState *self);

/* What these return is valid until the next refresh; the frames and the totals may be NULL. */
const FlSessionReport *fl_run_state_get_report (FlRunState *self);
FlFrame *fl_run_state_get_frame (FlRunState *self);
/* The latest frame of the session's own run, as opposed to a kept one. */
FlFrame *fl_run_state_get_live_frame (FlRunState *self);
/* Of the whole run, even while an earlier frame is on show. */
const FlTotals *fl_run_state_get_totals (FlRunState *self);
/* Likewise, and including the time since the last frame. Never NULL. */
const FlSensorSummary *fl_run_state_get_sensors (FlRunState *self);

gboolean fl_run_state_is_full_speed (FlRunState *self);

/* Shows @frame in place of the latest; NULL returns to the latest. */
void fl_run_state_look_back (FlRunState *self, FlFrame *frame);
gboolean fl_run_state_is_looking_back (FlRunState *self);
/* Pauses, and shows the kept bad frame that is nearest to @number. */
void fl_run_state_go_to_frame (FlRunState *self, guint64 number);
/* A bad frame that the timeline lists, or NULL. */
FlFrame *fl_run_state_ref_kept_frame (FlRunState *self, guint64 number);

/* Shows @result until the next fl_run_state_end(). The session must be idle. */
void fl_run_state_show_result (FlRunState *self, FlKeptResult *result);
gboolean fl_run_state_shows_result (FlRunState *self);
