/* Is the kernel itself clean? Oclgrind checks all of its work, or as much as it can. */
#pragma once

#include "fl-diagnosis-state.h"

/* Leaves the state's checked case and small_run_is_right. */
FlRunExperimentFunc fl_check_kernel;
FlDescribeFunc fl_describe_kernel_check;
FlListUncheckedFunc fl_list_unchecked_in_kernel;
