/* What makes a scenario a workload. Each scenario's file includes this. */
#pragma once

#include "fl-scenario.h"

extern const FlWorkloadFuncs fl_scenario_funcs;

/* Goes into the initialiser of each scenario's workload. */
#define FL_SCENARIO_PROPERTIES                                                                     \
  .funcs = &fl_scenario_funcs, .has_own_reference = TRUE, .freezes_whole = TRUE,                   \
  .times_stages = TRUE
