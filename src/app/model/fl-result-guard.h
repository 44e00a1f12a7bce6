/* Decides which results of a workspace are worth keeping, and asks before one that matters is
 * discarded. Main thread only. */
#pragma once

#include "fl-workspace.h"

/* Whether the session runs the selected workload on the selected device, and has given a frame. */
gboolean fl_result_guard_runs_selection (FlWorkspace *workspace);

/* The kept result of the selected workload and device, or NULL. The workspace owns it. */
FlKeptResult *fl_result_guard_find_selected (FlWorkspace *workspace);

/* Call it just before the run is ended. Returns whether its result has been kept. */
gboolean fl_result_guard_keep (FlWorkspace *workspace);

/* Whether the result of the selection, or any result, may be discarded now. If not, the user is
 * being asked; when they agree, @retry is called, and then it may. */
gboolean fl_result_guard_may_discard_selected (FlWorkspace *workspace, FlRetryFunc retry,
                                               gpointer data);
gboolean fl_result_guard_may_discard_all (FlWorkspace *workspace, FlRetryFunc retry, gpointer data);
