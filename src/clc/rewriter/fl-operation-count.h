/* Estimates the work of a launch without running it. Budgets are counted in this, so that they do
 * not depend on how busy the machine is. */
#pragma once

#include "fl-launch.h"
#include "fl-reach.h"

/* Operators, accesses and calls, of all work-items. A loop counts as often as its bound says, if
 * that is a constant or an argument of the kernel. */
double fl_launch_count_operations (const FlLaunch *launch, const FlReach *reach);
