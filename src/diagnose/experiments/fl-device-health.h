/* Is the device sound? Kernels that are known to be right must not fail on it at random. */
#pragma once

#include "fl-diagnosis-state.h"

FlNeedFunc fl_hardware_is_in_question;

FlRunExperimentFunc fl_test_memory;
FlDescribeFunc fl_describe_memory_test;
FlListUncheckedFunc fl_list_unchecked_memory;

FlRunExperimentFunc fl_test_scenarios;
FlDescribeFunc fl_describe_scenario_tests;
