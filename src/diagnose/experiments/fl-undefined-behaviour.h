/* Before the compiler is blamed, whatever else a clean kernel leaves to the device must be ruled
 * out. */
#pragma once

#include "fl-diagnosis-state.h"

/* It is not one of Faultline's kernels, and no such freedom has been found yet. */
FlNeedFunc fl_may_be_undefined;
/* Atomics, a work-group size that is left open, rounding, and conversions that do not saturate. */
FlRunExperimentFunc fl_find_freedom;

/* The rest matter only if the compiler could otherwise be blamed. */
FlNeedFunc fl_repeats_and_was_checked;

FlNeedFunc fl_converts_or_divides;
FlRunExperimentFunc fl_trap_conversions;
FlDescribeFunc fl_describe_conversions;

/* Optimisers assume that signed integers do not overflow, nor pointers of different types meet. A
 * kernel that breaks such a rule tends to break under more than one of them. */
FlNeedFunc fl_optimiser_is_suspected;
FlRunExperimentFunc fl_try_other_optimisers;
FlDescribeFunc fl_describe_other_optimisers;
