#pragma once

#include "fl-diagnosis-state.h"

/* Before the compiler is blamed, whatever else a clean kernel leaves to the device must be ruled
 * out. */

/* It is not one of Faultline's kernels, and no such freedom has been found yet. */
FlNeedFunc fl_may_be_undefined;

/* What the kernel's source and the size of the differences tell, without a run. */
FlRunExperimentFunc fl_find_open_choice;

/* The kernel looks at its groups, whose size the launch leaves to the driver. */
FlNeedFunc fl_leaves_group_size_open;
FlRunExperimentFunc fl_vary_group_size;
FlDescribeFunc fl_describe_varied_group_size;
