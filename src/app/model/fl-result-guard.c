#include "fl-result-guard.h"

/* A shorter run is quicker to repeat than to be asked about. */
#define LONG_RUN_SECONDS 60

static const FlWorkload *
get_selected_workload (FlWorkspace *workspace)
{
  return fl_scenario_list_get_workload (fl_workspace_get_scenarios (workspace));
}

static const FlDeviceInfo *
get_selected_device (FlWorkspace *workspace)
{
  return fl_devices_get_device (fl_workspace_get_devices (workspace));
}

gboolean
fl_result_guard_runs_selection (FlWorkspace *workspace)
{
  const FlFrame *frame = fl_run_state_get_live_frame (fl_workspace_get_run (workspace));

  return frame != NULL && fl_frame_comes_from (frame, get_selected_workload (workspace),
                                               get_selected_device (workspace));
}

FlKeptResult *
fl_result_guard_find_selected (FlWorkspace *workspace)
{
  return fl_kept_results_find (fl_workspace_get_results (workspace),
                               get_selected_workload (workspace), get_selected_device (workspace));
}

/* A scenario that merely plays on the screen is no test, and a user's kernel restarts with every
 * edit. */
static gboolean
live_run_matters (FlRunState *run)
{
  const FlFrame *frame = fl_run_state_get_live_frame (run);
  const FlSensorSummary *sensors = fl_run_state_get_sensors (run);
  gboolean has_ecc_error = sensors->new_ecc_corrected > 0 || sensors->new_ecc_uncorrected > 0;
  gboolean is_long, has_fault, is_on_purpose;

  if (frame == NULL || frame->simulation->config.workload->takes_draft)
    return FALSE;
  is_long = frame->totals.seconds >= LONG_RUN_SECONDS;
  has_fault = frame->totals.cells_wrong > 0 || has_ecc_error ||
              fl_run_state_get_report (run)->error != NULL;
  is_on_purpose = frame->totals.plant != FL_PLANT_NONE || frame->totals.mistake != NULL;

  if (frame->simulation->config.workload->is_stress_test)
    return is_long || has_fault;
  return is_long && !is_on_purpose && (has_fault || fl_run_state_is_full_speed (run));
}

gboolean
fl_result_guard_keep (FlWorkspace *workspace)
{
  FlRunState *run = fl_workspace_get_run (workspace);
  const FlFrame *frame = fl_run_state_get_live_frame (run);
  gboolean matters = live_run_matters (run);
  g_autoptr (FlKeptResult) result = NULL;
  FlFrame *first_bad = NULL;

  if (frame == NULL)
    return FALSE;
  if (!matters && !frame->simulation->config.workload->is_stress_test)
    return FALSE;

  g_debug ("Keeping the result of %s on %s", frame->simulation->config.workload->id,
           frame->device->id);
  if (!frame->is_cumulative)
    first_bad = fl_run_state_ref_kept_frame (run, frame->totals.first_bad_frame);
  result = fl_kept_result_new (fl_run_state_get_report (run), first_bad, matters);
  fl_kept_results_add (fl_workspace_get_results (workspace), result);
  fl_frame_unref_later (first_bad);
  return TRUE;
}

/* @kept may be NULL. */
static gboolean
may_discard (FlWorkspace *workspace, gboolean discards_live_run, FlKeptResult *kept,
             FlRetryFunc retry, gpointer data)
{
  FlDiscardQuestion *question = fl_workspace_get_discard_question (workspace);
  FlRunState *run = fl_workspace_get_run (workspace);
  const FlSessionReport *report = fl_run_state_get_report (run);

  if (fl_discard_question_is_agreed (question))
    return TRUE;
  if (discards_live_run && live_run_matters (run)) {
    fl_discard_question_ask (question, report->frame, report->error, retry, data);
    return FALSE;
  }
  if (kept != NULL && fl_kept_result_matters (kept)) {
    fl_discard_question_ask (question, fl_kept_result_get_frame (kept),
                             fl_kept_result_get_error (kept), retry, data);
    return FALSE;
  }
  return TRUE;
}

gboolean
fl_result_guard_may_discard_selected (FlWorkspace *workspace, FlRetryFunc retry, gpointer data)
{
  return may_discard (workspace, fl_result_guard_runs_selection (workspace),
                      fl_result_guard_find_selected (workspace), retry, data);
}

gboolean
fl_result_guard_may_discard_all (FlWorkspace *workspace, FlRetryFunc retry, gpointer data)
{
  FlKeptResult *kept = fl_kept_results_find_one_that_matters (fl_workspace_get_results (workspace));

  return may_discard (workspace, TRUE, kept, retry, data);
}
