/* One run from the command line: its frames, its pictures and what it found. For the main thread.
 */
#pragma once

#include "fl-run-loop.h"
#include "fl-run-request.h"

void fl_trial_run (FlRunResult *self, FlDeviceInfo *device, const FlRunRequest *request,
                   gboolean until_fault);
gboolean fl_trial_save_pictures (const FlRunResult *self, const FlRunRequest *request,
                                 GError **error);
void fl_trial_print_findings (const FlRunResult *self, FlCommand *command);

/* For a driver that @has_failed, the last readings are printed too. */
void fl_trial_print_sensors (const FlSensorSummary *sensors, gboolean has_failed,
                             FlCommand *command);
