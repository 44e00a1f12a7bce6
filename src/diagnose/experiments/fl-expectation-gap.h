/* The device agrees with the CPU, and not with the expected values: is that rounding or logic? */
#pragma once

#include "fl-diagnosis-state.h"

FlNeedFunc fl_cpu_sides_with_device;
FlRunExperimentFunc fl_weigh_expectation;
FlDescribeFunc fl_describe_expectation;
