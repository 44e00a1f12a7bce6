/* For a diagnosis of the burn itself: what does the spread of its errors point to? */
#pragma once

#include "fl-diagnosis-state.h"

FlNeedFunc fl_has_burn_result;
FlRunExperimentFunc fl_weigh_burn;
FlDescribeFunc fl_describe_burn;
