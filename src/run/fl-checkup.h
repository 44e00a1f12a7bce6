/* A brief run of one workload at its defaults: one square of a check-up's table. It blocks, and
 * calls back on its own thread. The caller owns the result. */
#pragma once

#include "fl-checkup-result.h"
#include "fl-run.h"

/* Gets the share of this run that is done, and returns FALSE to end it. */
typedef gboolean (*FlCheckupProgressFunc) (double fraction, gpointer data);

FlCheckupResult *fl_checkup_run (FlDeviceInfo *device, const FlWorkload *workload,
                                 double timeout_seconds, GCancellable *cancellable,
                                 FlCheckupProgressFunc on_progress, gpointer data);
