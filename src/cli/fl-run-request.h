/* The options of `faultline-cli run`, checked before any device is touched. */
#pragma once

#include "fl-command.h"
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
} FlRunRequest;

gboolean fl_run_request_parse (FlRunRequest *self, FlCommand *command, GError **error);
void fl_run_request_clear (FlRunRequest *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlRunRequest, fl_run_request_clear)
