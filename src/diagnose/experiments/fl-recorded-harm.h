/* Real programs have real faults that do no harm. For a launch that a program was recorded to make,
 * these keep such a fault from taking the blame for what something else has done. */
#pragma once

#include "fl-diagnosis-state.h"

FlNeedFunc fl_has_recorded_fault;
FlRunExperimentFunc fl_weigh_harm;
FlDescribeFunc fl_describe_harm;

FlNeedFunc fl_blames_recorded_cells;
FlRunExperimentFunc fl_provoke_fault;
FlDescribeFunc fl_describe_provocation;
