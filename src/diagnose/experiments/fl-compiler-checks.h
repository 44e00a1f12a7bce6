/* Is it the compiler? These change how the case is built or launched on the device. */
#pragma once

#include "fl-diagnosis-state.h"

FlRunExperimentFunc fl_try_unoptimised;

FlNeedFunc fl_ignores_groups;
FlRunExperimentFunc fl_try_other_group_size;

FlNeedFunc fl_has_separable_groups;
FlRunExperimentFunc fl_run_one_group;
FlDescribeFunc fl_describe_one_group;
