#pragma once

#include "fl-defect.h"
#include "fl-diagnosis-state.h"

/* A fault must explain the wrong cells. If it reaches only some, the diagnosis goes on with the
 * rest. */

/* The checker found a fault that counts, and the run had wrong cells. */
FlNeedFunc fl_has_fault_and_wrong_cells;

/* Leaves the state's taint. */
FlRunExperimentFunc fl_weigh_extent;
FlDescribeFunc fl_describe_extent;

/* Whether the marks of work-items cannot tell which cells it reaches. */
gboolean fl_defect_may_reach_any_cell (const FlDefect *defect);
