/* Is it one of the freedoms that OpenCL gives to floating point? */
#pragma once

#include "fl-diagnosis-state.h"

/* Leaves the state's strict readback, and whether that cures it. */
FlRunExperimentFunc fl_try_strict_maths;

/* Each freedom that brings a difference back on its own is a cause. The row's variant is the
 * FlStrictness that is given up. */
FlNeedFunc fl_strict_maths_cures;
FlNeedFunc fl_relaxing_changes_case;
FlRunExperimentFunc fl_try_relaxing;

/* Leaves the state's amplifies_rounding. */
FlNeedFunc fl_is_wrong_with_strict_maths;
FlNeedFunc fl_calls_inexact_library;
FlRunExperimentFunc fl_nudge_library;
FlDescribeFunc fl_describe_nudged_library;

/* A device without denormals cannot be made strict, but a CPU reference can be made like it. */
FlNeedFunc fl_may_flush_denormals;
FlRunExperimentFunc fl_flush_on_cpu;
FlDescribeFunc fl_describe_flush;
