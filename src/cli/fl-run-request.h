/* The options of `faultline-cli run`, `diagnose` and `explain`, checked before any device is
 * touched. */
#pragma once

#include "fl-capture-request.h"
#include "fl-run.h"
#include "fl-snapshot.h"

typedef struct {
  FlRunOptions run;
  guint64 frames; /* 0 for no limit, like the next. */
  double seconds;
  FlSnapshotOptions snapshot;
  char *snapshot_path;
  char *snapshot_folder;
  char *sequence_folder;
  char *build_options;
  char *report_path;

  /* For a user's file; otherwise NULL. */
  const char *path;
  GStrv settings;
  char *reference_path;
  char *reference_device;
  char *save_path;

  /* For a trace, only its launches count. Its command is NULL unless a program is to be run. */
  FlCaptureRequest capture;
  gboolean is_trace;
} FlRunRequest;

gboolean fl_run_request_parse (FlRunRequest *self, FlCommand *command, GError **error);
void fl_run_request_clear (FlRunRequest *self);

/* Returns a draft of each case in the file. */
GPtrArray *fl_run_request_open (FlRunRequest *self, FlCommand *command, FlDeviceInfo *device,
                                GError **error);
/* Makes one of those the thing to run. */
gboolean fl_run_request_use (FlRunRequest *self, FlDraft *draft, FlDeviceInfo *device,
                             GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlRunRequest, fl_run_request_clear)
