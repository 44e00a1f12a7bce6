/* Is the device sound? Kernels that are known to be right must not fail on it at random. */
#pragma once

#include "fl-diagnosis-state.h"

FlNeedFunc fl_hardware_is_in_question;

/* A card can be tested while the diagnosis goes on, if the case leaves it time and memory to spare.
 * Leaves the state's health runs. */
FlNeedFunc fl_can_test_health_meanwhile;
FlRunExperimentFunc fl_start_health_tests;

FlRunExperimentFunc fl_test_memory;
FlDescribeFunc fl_describe_memory_test;
FlListUncheckedFunc fl_list_unchecked_memory;

FlRunExperimentFunc fl_test_scenarios;
FlDescribeFunc fl_describe_scenario_tests;
