/* How does the case behave on the device: always alike, inside its buffers, whatever the poison? */
#pragma once

#include "fl-diagnosis-state.h"

/* Leaves the state's readback, failure, always_fails and guards_repeat. */
FlRunExperimentFunc fl_repeat_on_device;
FlDescribeFunc fl_describe_repeats;

/* For a large case, they are worth their runs only if the checker has not seen every access. */
FlNeedFunc fl_guards_may_tell;
FlRunExperimentFunc fl_check_guards;
FlDescribeFunc fl_describe_guards;
