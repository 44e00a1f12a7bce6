/* Runs work on Oclgrind with its checks on. Each run has a new worker, since the checks and the log
 * are set in its environment. These block the calling thread. */
#pragma once

#include "fl-oclgrind-log.h"
#include "fl-run.h"

/* It owns nothing. */
typedef struct {
  const FlDeviceInfo *simulator;
  FlWaitOptions wait;
  gboolean for_races; /* That takes 50 bytes of memory for each byte of a buffer. */
  gboolean for_uninitialised;
} FlSimulatorCheck;

/* Each returns a new log of located defects, even if the run then failed; the log says so. */
FlDefectLog *fl_simulator_check_case (const FlSimulatorCheck *self, const FlCase *work);
/* For the first frames of a built-in kernel. @totals is set to that of the run. */
FlDefectLog *fl_simulator_check_run (const FlSimulatorCheck *self, const FlRunOptions *options,
                                     FlTotals *totals);
