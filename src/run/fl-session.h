/* Runs workloads on a thread of its own, for a front end that must never wait.
 *
 * Every call returns at once, except fl_session_free(). */
#pragma once

#include "fl-history.h"
#include "fl-run.h"
#include "fl-session-report.h"
#include "fl-snapshot.h"

typedef struct _FlSession FlSession;

/* @changed is made ready, with g_source_set_ready_time(), whenever there is something new. */
FlSession *fl_session_new (GSource *changed);
void fl_session_free (FlSession *self);

/* Ends the current run, even in a hung driver, and begins another; or none, for a NULL device. */
void fl_session_start (FlSession *self, FlDeviceInfo *device, const FlRunOptions *options);

void fl_session_set_paused (FlSession *self, gboolean paused);

/* Pauses, after one more frame. */
void fl_session_step (FlSession *self);

void fl_session_set_pause_at_fault (FlSession *self, gboolean pause_at_fault);

/* Otherwise frames come no faster than a screen shows them, unless the workload is unpaced. */
void fl_session_set_full_speed (FlSession *self, gboolean full_speed);

/* While paused, these two run one frame, so that their effect shows. */
void fl_session_set_plant (FlSession *self, FlPlant plant);
void fl_session_clear_findings (FlSession *self);

void fl_session_point (FlSession *self, FlPointerAction action, FlPixel pixel);

/* Saves each of the next @count frames in @folder, even while paused. 0 ends a recording. */
void fl_session_record (FlSession *self, guint count, const FlSnapshotOptions *options,
                        const char *folder);

/* A frame that the timeline lists as kept, or NULL if it has been dropped since. */
FlFrame *fl_session_ref_kept_frame (FlSession *self, guint64 number);

/* Call it at least once a second: while no frame comes, that puts the sensors on the timeline. */
void fl_session_take_report (FlSession *self, FlSessionReport *report);
