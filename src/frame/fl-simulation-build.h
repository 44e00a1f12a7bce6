/* Builds a workload's kernels, for work-groups that each of them can run in. */
#pragma once

#include "fl-simulation.h"

/* Builds the kernel file of *@simulation as FL_PROGRAM_CASE. A kernel's own limit on work-groups is
 * known only then, and may be below its device's. If it is below the size that the simulation
 * chose, *@simulation is replaced with one for smaller groups, and that is built.
 *
 * @tuned_for is the device that it was made for. @user_options may be NULL. */
gboolean fl_simulation_build (FlSimulation **simulation, FlWorker *worker,
                              const FlDeviceInfo *tuned_for, const char *user_options,
                              GError **error);

/* The lowest CL_KERNEL_WORK_GROUP_SIZE of a built program's kernels, or 0 after a failure. */
guint fl_query_group_limit (FlWorker *worker, guint program, GError **error);
