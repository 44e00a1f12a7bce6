/* What a session has to show at one moment. Whoever takes a report owns all that is in it. */
#pragma once

#include "fl-history.h"

typedef enum {
  FL_SESSION_IDLE,
  FL_SESSION_STARTING,
  FL_SESSION_RUNNING,
  FL_SESSION_PAUSED,
  FL_SESSION_FAILED,
} FlSessionState;

typedef struct {
  FlSessionState state;
  gboolean pause_wanted;
  FlFrame *frame;              /* The latest, or NULL. */
  GError *error;               /* Why it failed. */
  FlKernelCheck *kernel_check; /* As in the frame, but also if the run failed before it had one. */
  double frames_per_second;
  double seconds_waiting; /* For the frame that the device is working on. */
  char *slow_request;     /* "Still opening the device", or NULL. */
  guint frames_to_record;
  FlTimeline timeline;

  /* These go on while no frame comes. The reading is empty once the run has failed. */
  FlSensorSummary sensors;
  FlSensorReading current_sensors;

  /* Reported once, when a recording has ended. */
  guint frames_recorded;
  GError *recording_error;
} FlSessionReport;

void fl_session_report_clear (FlSessionReport *report);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlSessionReport, fl_session_report_clear)
