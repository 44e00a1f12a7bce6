#pragma once

#include "fl-diagnosis-state.h"

/* Is the kernel itself clean? The CPU runs all of its work, rewritten with checks. */

/* It is a user's kernel, and has source. */
FlNeedFunc fl_can_be_rewritten;

/* Leaves the state's report. It lists the faults of access; the others are listed by the
 * experiments that weigh them. */
FlRunExperimentFunc fl_check_launches;
FlDescribeFunc fl_describe_launch_checks;
FlListUncheckedFunc fl_list_unchecked_launches;

/* The check ran, and found no race or missed barrier, so its runs can be compared. */
FlNeedFunc fl_has_orderly_check;

/* For any result that has defects. */
FlDescribeFunc fl_describe_defect_count;
