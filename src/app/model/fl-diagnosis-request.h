/* Hands the run that is on show to a diagnosis or a bug report. Main thread only. */
#pragma once

#include "fl-run-control.h"
#include "fl-run-record.h"

/* Records the run, and pauses or stops it, since the experiments need the device and its memory to
 * themselves. The workspace's "can-diagnose" must be set. The caller owns the result. */
FlRunRecord *fl_diagnosis_request_new (FlWorkspace *workspace, FlRunControl *control);
