/* Runs work on Oclgrind with its checks on. */
#pragma once

#include "fl-defect.h"
#include "fl-run.h"

typedef struct {
  const FlDeviceInfo *simulator;
  FlWaitOptions wait;
  gboolean for_uninitialised;
  guint most_messages;
} FlSimulatorCheck;

/* Each returns what was found, in words, even if the run then failed; the log says so. */
FlDefectLog *fl_simulator_check_case (const FlSimulatorCheck *self, const FlCase *work);
/* @totals is set to that of the run. */
FlDefectLog *fl_simulator_check_scenario (const FlSimulatorCheck *self, const FlRunOptions *options,
                                          FlTotals *totals);
