/* Does the kernel end anywhere? If not, is it endless or only slow? */
#pragma once

#include "fl-diagnosis-state.h"

/* It timed out on a compiled driver, and the device did not give the values that were given. */
FlNeedFunc fl_timed_out_somewhere;

/* Finds whether it ended on any driver that can be trusted to finish long loops. Leaves the state's
 * hanging device. */
FlRunExperimentFunc fl_find_where_it_hangs;

FlNeedFunc fl_ends_nowhere;
FlRunExperimentFunc fl_check_termination;
FlDescribeFunc fl_describe_termination;
