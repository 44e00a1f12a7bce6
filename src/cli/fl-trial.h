/* One run from the command line: its frames, its pictures and what it found. */
#pragma once

#include "fl-run-request.h"

typedef struct {
  FlTotals totals;
  FlFrame *first_bad;
  FlFrame *pictured; /* The last bad frame, or else the last. A memory map is always the last. */
  GError *error;
} FlTrial;

void fl_trial_run (FlTrial *self, FlDeviceInfo *device, const FlRunRequest *request,
                   gboolean until_fault);
void fl_trial_keep_frame (FlTrial *self, FlFrame *frame);
/* The one that tells most, or NULL. */
FlFrame *fl_trial_get_frame (const FlTrial *self);
gboolean fl_trial_save_pictures (const FlTrial *self, const FlRunRequest *request, GError **error);
void fl_trial_print_findings (const FlTrial *self, FlCommand *command);
void fl_trial_clear (FlTrial *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlTrial, fl_trial_clear)
