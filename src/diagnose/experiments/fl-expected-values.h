/* What should the kernel give, and who says so? */
#pragma once

#include "fl-diagnosis-state.h"

/* Leaves the state's expected values. */
FlNeedFunc fl_expects_twin;
FlNeedFunc fl_expects_reference_device;
FlRunExperimentFunc fl_run_chosen_reference;
FlDescribeFunc fl_describe_chosen_reference;

/* Leaves the state's CPU references, and its expected values unless they were given. */
FlNeedFunc fl_wants_cpu_references;
FlRunExperimentFunc fl_run_cpu_references;
FlDescribeFunc fl_describe_cpu_references;
FlListUncheckedFunc fl_list_missing_references;
