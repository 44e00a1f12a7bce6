#include "fl-diagnosis-actions.h"

#include "fl-diagnosis-request.h"
#include "fl-report-window.h"

struct _FlDiagnosisActions {
  FlActionScope *scope;
  GAction *waiting; /* For the run of what has been typed; or NULL. */
};

static void
on_summary_changed (FlDiagnosisActions *self, FlRunState *run)
{
  FlSessionState state = fl_run_state_get_report (run)->state;
  FlDocument *document = fl_workspace_get_document (self->scope->workspace);

  if (self->waiting == NULL || state == FL_SESSION_STARTING ||
      fl_document_get_state (document)->is_working)
    return;
  if (state != FL_SESSION_IDLE)
    g_action_activate (g_steal_pointer (&self->waiting), NULL);
}

/* Nothing follows a build that has failed, or a run that the user has ended. */
static void
on_run_ended (FlDiagnosisActions *self)
{
  FlRunState *run = fl_workspace_get_run (self->scope->workspace);
  FlDocument *document = fl_workspace_get_document (self->scope->workspace);
  const FlDocumentState *state = fl_document_get_state (document);

  if (!state->is_working &&
      (state->error != NULL || fl_run_state_get_report (run)->state != FL_SESSION_IDLE))
    self->waiting = NULL;
}

/* Returns whether the run is of what the user sees. If it is not, @action is tried again later. */
static gboolean
catch_up (FlDiagnosisActions *self, GSimpleAction *action)
{
  FlActionScope *scope = self->scope;

  if (!fl_action_scope_commit_fields (scope, action))
    return FALSE;
  if (fl_finding_list_get_edits (fl_workspace_get_findings (scope->workspace)) == NULL)
    return TRUE;
  fl_run_control_build (scope->control);
  self->waiting = G_ACTION (action);
  return FALSE;
}

static void
on_diagnose (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlDiagnosisActions *self = data;
  FlActionScope *scope = self->scope;

  if (catch_up (self, action))
    fl_diagnosis_job_start (fl_workspace_get_diagnosis (scope->workspace),
                            fl_diagnosis_request_new (scope->workspace, scope->control));
}

/* The report holds the diagnosis that is on show, if there is one. */
static void
on_report (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlDiagnosisActions *self = data;
  FlActionScope *scope = self->scope;
  FlDiagnosisJob *job = fl_workspace_get_diagnosis (scope->workspace);
  const FlDiagnosisProgress *progress = fl_diagnosis_job_get_progress (job);
  FlRunRecord *record;

  if (!catch_up (self, action))
    return;
  /* Two diagnoses at once would take the device's memory from each other. */
  fl_diagnosis_job_cancel (job);
  record = fl_diagnosis_request_new (scope->workspace, scope->control);
  if (progress->diagnosis != NULL) {
    fl_run_record_free (record);
    record = fl_run_record_copy (progress->record);
  }
  fl_report_window_present (scope->window, record, progress->diagnosis, NULL);
}

FlDiagnosisActions *
fl_diagnosis_actions_new (FlActionScope *scope)
{
  static const GActionEntry entries[] = { { "diagnose", on_diagnose }, { "report", on_report } };
  FlDiagnosisActions *self = g_new (FlDiagnosisActions, 1);
  FlRunState *run = fl_workspace_get_run (scope->workspace);

  *self = (FlDiagnosisActions){ .scope = scope };
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);
  fl_action_scope_enable_if (scope, "diagnose", scope->workspace, "can-diagnose");
  fl_action_scope_enable_if (scope, "report", scope->workspace, "can-diagnose");
  g_signal_connect_swapped (run, "ended", G_CALLBACK (on_run_ended), self);
  /* After the workspace, which enables the actions. */
  g_signal_connect_data (run, "summary-changed", G_CALLBACK (on_summary_changed), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

void
fl_diagnosis_actions_free (FlDiagnosisActions *self)
{
  g_signal_handlers_disconnect_by_data (fl_workspace_get_run (self->scope->workspace), self);
  g_free (self);
}
