#pragma once

#include "fl-diagnosis-state.h"

/* Does a value that OpenCL leaves undefined reach an output? The CPU runs the checked case again
 * with other values in its place. */

/* The check found such a value, or the kernel declares a variable without one. */
FlNeedFunc fl_has_undefined_values;

FlRunExperimentFunc fl_vary_undefined_values;
FlDescribeFunc fl_describe_undefined_values;
