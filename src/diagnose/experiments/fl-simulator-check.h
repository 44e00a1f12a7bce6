#pragma once

#include "fl-diagnosis-state.h"

/* Oclgrind checks a built-in kernel at a small size. For a user's kernel it is a second opinion, on
 * the work-groups that matter, for what the rewritten kernel cannot see. */

/* The checker left something open, or Oclgrind would be quick, or wrong cells are unexplained. */
FlNeedFunc fl_wants_simulator;

/* Leaves the state's small_run_is_right. */
FlRunExperimentFunc fl_check_in_simulator;
FlDescribeFunc fl_describe_simulator_check;
FlListUncheckedFunc fl_list_unchecked_in_simulator;
