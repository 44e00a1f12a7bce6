#include "fl-run-control.h"

#include "fl-case-workload.h"
#include "fl-notices.h"
#include "fl-properties.h"
#include "fl-result-guard.h"

#include <glib/gi18n.h>

struct _FlRunControl {
  GObject parent_instance;

  FlWorkspace *workspace;
  /* The workspace owns these. */
  FlDevices *devices;
  FlScenarioList *scenarios;
  FlDocument *document;
  FlRunState *run;
  FlPage *page;

  gboolean waits_for_user;
  gboolean start_requested;     /* The user wants a new run, even where a result is kept. */
  gboolean stress_test_allowed; /* The user has asked for it on this device. */
  gboolean had_device;

  /* What to make up for when the user comes back from the Program place. */
  gboolean owes_restart;
  gboolean owes_unpause;
};

G_DEFINE_FINAL_TYPE (FlRunControl, fl_run_control, G_TYPE_OBJECT)

static guint restarting_signal;

static void
unpause (FlRunControl *self)
{
  fl_session_set_paused (fl_run_state_get_session (self->run), FALSE);
}

/* Returns whether its result is kept. */
static gboolean
end_run (FlRunControl *self)
{
  gboolean is_kept;

  fl_discard_question_withdraw (fl_workspace_get_discard_question (self->workspace));
  /* The result that is kept must have the latest frame. */
  fl_run_state_refresh (self->run);
  is_kept = fl_result_guard_keep (self->workspace);
  if (is_kept)
    self->stress_test_allowed = FALSE;
  fl_run_state_end (self->run);
  fl_page_show_nothing (self->page);
  return is_kept;
}

static gboolean
show_kept_result (FlRunControl *self)
{
  FlKeptResult *result = fl_result_guard_find_selected (self->workspace);

  if (result != NULL)
    fl_run_state_show_result (self->run, result);
  return result != NULL;
}

gboolean
fl_run_control_stop (FlRunControl *self)
{
  end_run (self);
  return show_kept_result (self);
}

void
fl_run_control_interrupt (FlRunControl *self)
{
  const FlSessionReport *report = fl_run_state_get_report (self->run);
  g_autofree char *slow_request = g_strdup (report->slow_request);

  if (report->state == FL_SESSION_IDLE || report->state == FL_SESSION_FAILED)
    return;
  if (!fl_run_control_stop (self))
    fl_notice_stopped (self->page, slow_request);
}

/* Returns FALSE, and shows nothing, if the document is ready to run. */
static gboolean
show_why_document_cannot_run (FlRunControl *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (state->is_working)
    fl_page_show_busy (self->page, _ ("Building…"));
  else if (state->error != NULL)
    fl_notice_document_error (self->page, state);
  else if (state->report != NULL && state->is_launch)
    fl_notice_launch_not_run (self->page);
  else if (state->report != NULL && state->report->frame != NULL)
    fl_run_state_look_back (self->run, state->report->frame);
  else if (state->report != NULL)
    fl_notice_report_without_picture (self->page, state->report);
  else if (state->draft == NULL)
    fl_notice_no_document (self->page);
  else
    return FALSE;
  return TRUE;
}

static void
start_selection (FlRunControl *self)
{
  FlDeviceInfo *device = fl_devices_get_device (self->devices);
  const FlConfig *config = fl_scenario_list_get_config (self->scenarios);
  FlRunOptions options = fl_workspace_get_run_options (self->workspace, config);

  fl_kept_results_remove (fl_workspace_get_results (self->workspace), config->workload, device);
  fl_scenario_item_clear_result (fl_scenario_list_get_selected (self->scenarios));
  if (config->workload->takes_draft && show_why_document_cannot_run (self))
    return;
  g_debug ("Starting %s on %s", config->workload->id, device->id);
  options.plant = fl_scenario_list_get_plant (self->scenarios);
  fl_run_state_start (self->run, device, &options);
}

/* A stress test starts only when asked for. Coming back to another scenario starts it, unless a
 * result is waiting there. */
static gboolean
is_start_wanted (FlRunControl *self)
{
  if (fl_scenario_list_get_workload (self->scenarios)->is_stress_test)
    return self->stress_test_allowed;
  return self->start_requested || fl_result_guard_find_selected (self->workspace) == NULL;
}

/* A bug report and a file's errors need no device. */
static gboolean
has_something_to_show (FlRunControl *self)
{
  if (fl_devices_get_device (self->devices) != NULL)
    return TRUE;
  if (fl_workspace_get_opened_report (self->workspace) != NULL)
    return TRUE;
  return fl_scenario_list_get_workload (self->scenarios)->takes_draft &&
         fl_document_get_state (self->document)->error != NULL;
}

static void
retry_restart (gpointer self)
{
  fl_run_control_restart (self);
}

void
fl_run_control_restart (FlRunControl *self)
{
  const FlWorkload *workload = fl_scenario_list_get_workload (self->scenarios);
  gboolean starts = is_start_wanted (self);
  gboolean leaves_run = !fl_result_guard_runs_selection (self->workspace);
  gboolean is_kept;

  self->owes_restart = fl_workspace_shows_program (self->workspace);
  if (self->owes_restart)
    return;
  if (starts && !fl_result_guard_may_discard_selected (self->workspace, retry_restart, self))
    return;
  fl_workspace_set_shows_editor (self->workspace, workload->takes_draft);
  g_signal_emit (self, restarting_signal, 0);
  if (!has_something_to_show (self))
    return;

  is_kept = end_run (self);
  if (is_kept && leaves_run)
    fl_workspace_show_message (self->workspace, _ ("The test has stopped, and its result is kept"));
  self->waits_for_user = FALSE;
  self->start_requested = FALSE;
  self->stress_test_allowed = workload->is_stress_test && starts;

  if (starts) {
    start_selection (self);
    return;
  }
  g_debug ("Not starting %s until the user asks for it", workload->id);
  if (!show_kept_result (self))
    fl_notice_warning (self->page, workload);
}

void
fl_run_control_start (FlRunControl *self)
{
  self->stress_test_allowed = TRUE;
  self->start_requested = TRUE;
  unpause (self);
  fl_run_control_restart (self);
}

static void
clear_findings (gpointer data)
{
  FlRunControl *self = data;

  if (!fl_result_guard_may_discard_selected (self->workspace, clear_findings, self))
    return;
  fl_diagnosis_job_clear (fl_workspace_get_diagnosis (self->workspace));
  fl_session_clear_findings (fl_run_state_get_session (self->run));
}

void
fl_run_control_clear_findings (FlRunControl *self)
{
  clear_findings (self);
}

static void
apply_plant (gpointer data)
{
  FlRunControl *self = data;
  const FlSessionReport *report = fl_run_state_get_report (self->run);
  /* Another plant starts the counts afresh. Errors that were planted are no loss. */
  gboolean discards_result = fl_result_guard_runs_selection (self->workspace) &&
                             report->frame->totals.plant == FL_PLANT_NONE;

  if (discards_result && !fl_result_guard_may_discard_selected (self->workspace, apply_plant, self))
    return;
  if (report->state == FL_SESSION_FAILED)
    fl_run_control_restart (self);
  else
    fl_session_set_plant (fl_run_state_get_session (self->run),
                          fl_scenario_list_get_plant (self->scenarios));
  if (report->frame != NULL)
    fl_run_state_look_back (self->run, NULL);
}

/* The selection may hold the change that the user has just declined to make. */
static void
on_discard_declined (FlRunControl *self)
{
  const FlFrame *frame = fl_run_state_get_live_frame (self->run);
  const FlConfig *running = frame != NULL ? &frame->simulation->config : NULL;

  self->start_requested = FALSE;
  self->stress_test_allowed = running != NULL && running->workload->is_stress_test;
  if (running != NULL && !running->workload->takes_draft)
    fl_scenario_list_select (self->scenarios, running, frame->totals.plant);
}

void
fl_run_control_find_devices (FlRunControl *self)
{
  gboolean is_remote = fl_devices_get_remote (self->devices) != NULL;

  if (fl_devices_get_list (self->devices) != NULL)
    self->stress_test_allowed = FALSE;
  fl_devices_search (self->devices, fl_workspace_get_timeout_seconds (self->workspace));
  end_run (self);
  fl_page_show_busy (self->page, is_remote ? _ ("Connecting…") : _ ("Looking for OpenCL devices…"));
}

static void
on_devices_found (FlRunControl *self, const GError *error)
{
  /* A bug report is on show whatever the devices are. */
  gboolean shows_report = fl_workspace_get_opened_report (self->workspace) != NULL;

  if (!shows_report && error != NULL)
    fl_notice_no_device (self->page, fl_devices_get_list (self->devices), error);
  else if (!shows_report && self->waits_for_user)
    fl_notice_unclean_exit (self->page);
  else
    fl_run_control_restart (self);
}

/* A stress test is allowed on one device only. The command line meant the first. */
static void
on_device_selected (FlRunControl *self)
{
  if (self->had_device)
    self->stress_test_allowed = FALSE;
  self->had_device = TRUE;
}

static void
on_document_changed (FlRunControl *self)
{
  gboolean shows_report = fl_workspace_get_opened_report (self->workspace) != NULL;

  if (!fl_scenario_list_get_workload (self->scenarios)->takes_draft)
    return;
  if (shows_report || !self->waits_for_user)
    fl_run_control_restart (self);
}

/* A run that nobody sees should leave the device to the user's program. */
static void
on_place_changed (FlRunControl *self)
{
  if (fl_workspace_shows_program (self->workspace)) {
    g_object_get (self->run, "playing", &self->owes_unpause, NULL);
    if (self->owes_unpause)
      fl_session_set_paused (fl_run_state_get_session (self->run), TRUE);
    return;
  }
  if (self->owes_unpause)
    unpause (self);
  if (self->owes_restart)
    fl_run_control_restart (self);
}

/* A paused stress test still holds the device's memory. Its result is kept. */
static void
on_trace_changed (FlRunControl *self, FlTraceState *trace)
{
  const FlFrame *frame = fl_run_state_get_live_frame (self->run);
  gboolean needs_device = fl_workspace_shows_program (self->workspace) &&
                          fl_trace_state_get_progress (trace)->stage != FL_STAGE_IDLE;

  if (needs_device && frame != NULL && frame->simulation->config.workload->is_stress_test)
    fl_run_control_stop (self);
}

/* The document is about to change, which will restart the run. */
static void
select_document (FlRunControl *self)
{
  FlConfig config;

  self->owes_restart = FALSE;
  fl_workspace_set_shows_program (self->workspace, FALSE);
  fl_config_init (&config, &fl_case_workload);
  fl_scenario_list_select (self->scenarios, &config, FL_PLANT_NONE);
  unpause (self);
}

void
fl_run_control_open (FlRunControl *self, const char *path, const char *text, GStrv settings)
{
  select_document (self);
  fl_document_open (self->document, path, text, settings);
}

void
fl_run_control_open_launch (FlRunControl *self, const char *name, FlDraft *draft, gboolean may_run)
{
  select_document (self);
  fl_document_open_launch (self->document, name, draft, may_run);
}

gboolean
fl_run_control_give_picture (FlRunControl *self, GFile *picture)
{
  FlScenarioItem *item = fl_scenario_list_find_item (self->scenarios, &fl_case_workload);

  if (!fl_document_take_picture (self->document, picture))
    return FALSE;
  fl_workspace_set_shows_program (self->workspace, FALSE);
  unpause (self);
  if (item != fl_scenario_list_get_selected (self->scenarios)) {
    fl_scenario_list_select (self->scenarios, fl_scenario_item_get_config (item), FL_PLANT_NONE);
    fl_run_control_restart (self);
  }
  return TRUE;
}

void
fl_run_control_build (FlRunControl *self)
{
  unpause (self);
  if (fl_document_get_state (self->document)->path != NULL)
    fl_document_build (self->document, NULL);
}

void
fl_run_control_open_checkup_result (FlRunControl *self, const FlCheckupResult *result)
{
  /* A kept result may be on show behind the check-up. */
  end_run (self);
  fl_devices_select (self->devices, result->device);
  fl_scenario_list_select (self->scenarios, &result->config, FL_PLANT_NONE);
  unpause (self);
  if (result->frame != NULL)
    fl_run_state_look_back (self->run, result->frame);
  else
    fl_run_control_restart (self);
}

void
fl_run_control_allow_stress_test (FlRunControl *self)
{
  self->stress_test_allowed = TRUE;
}

void
fl_run_control_set_waits_for_user (FlRunControl *self, gboolean waits)
{
  self->waits_for_user = waits;
}

FlRunControl *
fl_run_control_new (FlWorkspace *workspace)
{
  static const char *const document_signals[] = { "working", "built", "edited" };
  FlRunControl *self = g_object_new (FL_TYPE_RUN_CONTROL, NULL);

  self->workspace = g_object_ref (workspace);
  self->devices = fl_workspace_get_devices (workspace);
  self->scenarios = fl_workspace_get_scenarios (workspace);
  self->document = fl_workspace_get_document (workspace);
  self->run = fl_workspace_get_run (workspace);
  self->page = fl_workspace_get_page (workspace);

  fl_connect (workspace, "notify::shows-program", on_place_changed, self);
  fl_connect (fl_workspace_get_trace (workspace), "changed", on_trace_changed, self);
  fl_connect (self->devices, "found", on_devices_found, self);
  fl_connect (self->devices, "notify::selected", on_device_selected, self);
  fl_connect (self->devices, "chosen", fl_run_control_restart, self);
  fl_connect (self->scenarios, "config-chosen", fl_run_control_restart, self);
  fl_connect (self->scenarios, "plant-chosen", apply_plant, self);
  fl_connect (fl_workspace_get_discard_question (workspace), "declined", on_discard_declined, self);
  /* After the editor, whose console a restart writes to. */
  for (guint i = 0; i < G_N_ELEMENTS (document_signals); i++)
    g_signal_connect_object (self->document, document_signals[i], G_CALLBACK (on_document_changed),
                             self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

static void
fl_run_control_finalize (GObject *object)
{
  FlRunControl *self = FL_RUN_CONTROL (object);

  /* An open question would call back into this object. */
  fl_discard_question_withdraw (fl_workspace_get_discard_question (self->workspace));
  g_object_unref (self->workspace);

  G_OBJECT_CLASS (fl_run_control_parent_class)->finalize (object);
}

static void
fl_run_control_class_init (FlRunControlClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fl_run_control_finalize;

  restarting_signal = fl_signal_new ("restarting", FL_TYPE_RUN_CONTROL);
}

static void
fl_run_control_init (FlRunControl *self)
{
}
