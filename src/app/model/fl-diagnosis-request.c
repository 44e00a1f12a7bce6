#include "fl-diagnosis-request.h"

/* The frame on show, unless that is right and an earlier one was not. NULL if none is on show. */
static FlFrame *
ref_frame_to_diagnose (FlRunState *run)
{
  FlFrame *shown = fl_run_state_get_frame (run);
  FlFrame *first_bad = NULL;

  if (shown == NULL)
    return NULL;
  if (shown->cells_wrong == 0 && shown->totals.cells_wrong > 0 && !shown->is_cumulative)
    first_bad = fl_run_state_ref_kept_frame (run, shown->totals.first_bad_frame);
  return first_bad != NULL ? first_bad : fl_frame_ref (shown);
}

static void
free_device (FlRunState *run, FlRunControl *control, FlFrame *frame)
{
  const FlSessionReport *report = fl_run_state_get_report (run);
  const FlFrame *live = fl_run_state_get_live_frame (run);

  if (report->slow_request != NULL || report->state == FL_SESSION_STARTING) {
    g_debug ("Stopping the run for a diagnosis, since the driver is busy");
    fl_run_control_interrupt (control);
    return;
  }
  if (live != NULL && live->simulation->config.workload->is_stress_test) {
    g_debug ("Stopping the stress test for a diagnosis");
    fl_run_control_stop (control);
    return;
  }
  /* A stress test has stopped already, and whatever is run after it should not begin paused. */
  if (frame == NULL || !frame->simulation->config.workload->is_stress_test)
    fl_session_set_paused (fl_run_state_get_session (run), TRUE);
  if (frame != NULL && frame != report->frame)
    fl_run_state_look_back (run, frame);
}

FlRunRecord *
fl_diagnosis_request_new (FlWorkspace *workspace, FlRunControl *control)
{
  FlRunState *run = fl_workspace_get_run (workspace);
  g_autoptr (FlFrame) frame = ref_frame_to_diagnose (run);
  const FlConfig *selected = fl_scenario_list_get_config (fl_workspace_get_scenarios (workspace));
  const FlConfig *config = frame != NULL ? &frame->simulation->config : selected;
  FlRunRecord borrowed = {
    .device = fl_devices_get_device (fl_workspace_get_devices (workspace)),
    .options = fl_workspace_get_run_options (workspace, config),
    .frame = frame,
    .error = fl_run_state_get_report (run)->error,
    .sensors = *fl_run_state_get_sensors (run),
  };
  FlRunRecord *record = fl_run_record_copy (&borrowed);

  free_device (run, control, frame);
  return record;
}
