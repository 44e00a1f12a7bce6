/* Is it one of the freedoms that OpenCL gives to floating point? */
#pragma once

#include "fl-diagnosis-state.h"

/* Leaves in the state whether that cures it. */
FlRunExperimentFunc fl_try_strict_maths;

/* Each freedom that brings a difference back on its own is a cause. The row's variant is the
 * FlStrictness that is given up. */
FlNeedFunc fl_strict_maths_cures;
FlNeedFunc fl_relaxing_changes_case;
FlRunExperimentFunc fl_try_relaxing;
