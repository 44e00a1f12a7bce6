/* What a session's two sides share: the front end's requests, and what the session's thread has
 * made of them. Only fl-session.c and fl-session-thread.c use it. */
#pragma once

#include "fl-run-options.h"
#include "fl-sensor-monitor.h"
#include "fl-session-report.h"
#include "fl-snapshot.h"

typedef struct _FlSession FlSession;

typedef struct {
  FlPointerAction action;
  FlPixel pixel;
} FlPointerEvent;

typedef struct {
  guint left;
  guint saved;
  FlSnapshotOptions options;
  char *folder;
} FlSessionRecording;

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
  FlSessionRecording recording;

  gint64 frame_start_us;    /* 0 between frames. */
  FlSensorMonitor *sensors; /* Of the newest run, until it fails; may be NULL. */
  FlHistory history;
  FlSessionReport report;
};

#define FL_SESSION_LOCK(self)                                                                      \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

/* Call these with the lock held. */
void fl_session_notify_changed (FlSession *self);
void fl_session_end_recording (FlSession *self);
void fl_session_read_sensors (FlSession *self);
void fl_session_stop_sensors (FlSession *self);
