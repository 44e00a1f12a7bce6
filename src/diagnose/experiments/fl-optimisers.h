#pragma once

#include "fl-diagnosis-state.h"

/* Optimisers assume that signed integers do not overflow, nor pointers of different types meet. */

/* An overflow counts only if some compiler's result differs from what wrapping gives. */
FlNeedFunc fl_overflows;
FlRunExperimentFunc fl_weigh_overflow;
FlDescribeFunc fl_describe_overflow;

/* A kernel that breaks such a rule tends to break under more than one of them. */
FlNeedFunc fl_optimiser_is_suspected;
FlRunExperimentFunc fl_try_other_optimisers;
FlDescribeFunc fl_describe_other_optimisers;
