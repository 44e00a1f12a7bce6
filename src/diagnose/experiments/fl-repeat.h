/* How does the case behave on the device: always alike, inside its buffers, whatever the poison? */
#pragma once

#include "fl-diagnosis-state.h"

/* Leaves the state's readback, failure and guards_repeat. */
FlRunExperimentFunc fl_repeat_on_device;
FlDescribeFunc fl_describe_repeats;

FlRunExperimentFunc fl_check_guards;
FlDescribeFunc fl_describe_guards;
