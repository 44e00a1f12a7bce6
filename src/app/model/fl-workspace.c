#include "fl-workspace.h"

#include "fl-diagnosis-validity.h"
#include "fl-document-save.h"
#include "fl-properties.h"
#include "fl-run-check.h"
#include "fl-run-page.h"
#include "fl-text.h"

enum {
  PROP_CAN_PLAY = 1,
  PROP_CAN_BUILD,
  PROP_CAN_DIAGNOSE,
  PROP_CAN_SAVE,
  PROP_SHOWS_EDITOR,
  PROP_SHOWS_PROGRAM,
  PROP_SHOWS_RESULT,
  N_PROPS,
};

struct _FlWorkspace {
  GObject parent_instance;

  FlDevices *devices;
  FlScenarioList *scenarios;
  FlDocument *document;
  FlRunState *run;
  FlDiagnosisJob *diagnosis;
  FlEditCheck *edits;
  FlFindingList *findings;
  FlDisplayOptions *display_options;
  FlTraceState *trace;
  FlPage *page;
  FlDiscardQuestion *discard_question;
  GListStore *results;

  double timeout_seconds;
  char *diagnosed_case; /* From fl_case_identify(). */
  gboolean is_closed;
  gboolean flags[N_PROPS]; /* The properties. */
};

G_DEFINE_FINAL_TYPE (FlWorkspace, fl_workspace, G_TYPE_OBJECT)

static GParamSpec *props[N_PROPS];
static guint message_signal, remarks_found_signal, line_chosen_signal, cell_chosen_signal;
static guint commit_form_signal, commit_parameters_signal;

static gboolean
is_document_selected (FlWorkspace *self)
{
  return fl_scenario_list_get_workload (self->scenarios)->takes_draft;
}

static gboolean
has_something_to_diagnose (FlWorkspace *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  const GError *error = fl_run_state_get_report (self->run)->error;

  if (!fl_error_leaves_evidence (error))
    return FALSE;
  if (!is_document_selected (self))
    return fl_run_state_get_frame (self->run) != NULL || error != NULL;
  return state->draft != NULL && state->error == NULL && state->report == NULL &&
         !state->is_working;
}

static void
set_flag (FlWorkspace *self, guint id, gboolean value)
{
  fl_property_update_boolean (self, props[id], &self->flags[id], value);
}

static void
update_abilities (FlWorkspace *self)
{
  gboolean has_device = fl_devices_get_device (self->devices) != NULL;
  gboolean has_failed = fl_run_state_get_report (self->run)->state == FL_SESSION_FAILED;

  set_flag (self, PROP_CAN_PLAY, has_device && !has_failed);
  set_flag (self, PROP_CAN_BUILD, has_device && is_document_selected (self));
  set_flag (self, PROP_CAN_DIAGNOSE, has_device && has_something_to_diagnose (self));
  set_flag (self, PROP_CAN_SAVE, fl_document_has_contents (self->document));
}

/* A notice has the whole place to itself, unless it is about something that was being worked on. */
static void
update_shows_result (FlWorkspace *self)
{
  gboolean has_diagnosis =
      fl_diagnosis_job_get_progress (self->diagnosis)->stage != FL_DIAGNOSIS_NONE;
  g_autofree char *page = NULL;

  g_object_get (self->page, "name", &page, NULL);
  set_flag (self, PROP_SHOWS_RESULT,
            g_strcmp0 (page, "notice") != 0 || has_diagnosis || self->flags[PROP_SHOWS_EDITOR]);
}

static void
show_badge (FlWorkspace *self, const FlWorkload *workload)
{
  const FlDiagnosis *diagnosis = fl_diagnosis_job_get_progress (self->diagnosis)->diagnosis;
  const FlTotals *totals = fl_run_state_get_totals (self->run);
  FlScenarioItem *item = fl_scenario_list_find_item (self->scenarios, workload);
  g_autofree char *purpose = fl_totals_describe_purpose (totals);

  if (diagnosis != NULL && purpose == NULL)
    fl_scenario_item_set_status (item, fl_verdict_get_look (diagnosis->verdict.kind));
  else
    fl_scenario_item_set_result (item, totals, fl_run_state_get_report (self->run)->error);
}

static void
on_diagnosis_started (FlWorkspace *self)
{
  fl_text_take (&self->diagnosed_case,
                fl_case_identify (self->devices, self->scenarios, self->document));
}

static void
drop_outdated_diagnosis (FlWorkspace *self)
{
  const FlDiagnosisProgress *progress = fl_diagnosis_job_get_progress (self->diagnosis);
  g_autofree char *shown_case = NULL;

  if (progress->stage == FL_DIAGNOSIS_NONE)
    return;
  shown_case = fl_case_identify (self->devices, self->scenarios, self->document);
  if (!g_str_equal (shown_case, self->diagnosed_case) ||
      fl_verdict_is_overtaken (progress, self->run))
    fl_diagnosis_job_clear (self->diagnosis);
}

static void
on_diagnosis_changed (FlWorkspace *self)
{
  const FlFrame *frame = fl_run_state_get_frame (self->run);

  update_shows_result (self);
  if (frame != NULL && fl_diagnosis_job_get_progress (self->diagnosis)->diagnosis != NULL)
    show_badge (self, frame->simulation->config.workload);
}

static void
on_findings_listed (FlWorkspace *self, GArray *remarks)
{
  if (remarks != NULL)
    g_signal_emit (self, remarks_found_signal, 0, remarks);
}

static void
on_place_selected (FlWorkspace *self)
{
  drop_outdated_diagnosis (self);
  fl_finding_list_set_is_of_document (self->findings, is_document_selected (self));
  update_abilities (self);
}

static void
on_summary_changed (FlWorkspace *self)
{
  const FlFrame *frame = fl_run_state_get_frame (self->run);

  drop_outdated_diagnosis (self);
  update_abilities (self);
  fl_run_page_update (self->page, self->run, fl_scenario_list_get_workload (self->scenarios));

  /* A bug report says nothing about this machine's device. */
  if (frame != NULL && fl_workspace_get_opened_report (self) == NULL)
    show_badge (self, frame->simulation->config.workload);
}

static void
pass_device_on (FlWorkspace *self)
{
  fl_document_set_device (self->document, fl_devices_get_list (self->devices),
                          fl_devices_get_device (self->devices), self->timeout_seconds);
  update_abilities (self);
}

static void
on_device_selected (FlWorkspace *self)
{
  fl_scenario_list_clear_results (self->scenarios);
  pass_device_on (self);
}

FlWorkspace *
fl_workspace_new (double timeout_seconds)
{
  FlWorkspace *self = g_object_new (FL_TYPE_WORKSPACE, NULL);

  self->timeout_seconds = timeout_seconds;
  self->trace = fl_trace_state_new (self->devices, timeout_seconds);
  return self;
}

void
fl_workspace_close (FlWorkspace *self)
{
  if (self->is_closed)
    return;
  self->is_closed = TRUE;
  fl_devices_cancel_search (self->devices);
  fl_discard_question_withdraw (self->discard_question);
  g_object_run_dispose (G_OBJECT (self->diagnosis));
  g_object_run_dispose (G_OBJECT (self->edits));
  g_object_run_dispose (G_OBJECT (self->document));
  fl_run_state_close (self->run);
  fl_trace_state_close (self->trace);
  g_list_store_remove_all (self->results);
}

gboolean
fl_workspace_is_closed (FlWorkspace *self)
{
  return self->is_closed;
}

FlDevices *
fl_workspace_get_devices (FlWorkspace *self)
{
  return self->devices;
}

FlScenarioList *
fl_workspace_get_scenarios (FlWorkspace *self)
{
  return self->scenarios;
}

FlDocument *
fl_workspace_get_document (FlWorkspace *self)
{
  return self->document;
}

FlRunState *
fl_workspace_get_run (FlWorkspace *self)
{
  return self->run;
}

FlFindingList *
fl_workspace_get_findings (FlWorkspace *self)
{
  return self->findings;
}

FlDiagnosisJob *
fl_workspace_get_diagnosis (FlWorkspace *self)
{
  return self->diagnosis;
}

FlDisplayOptions *
fl_workspace_get_display_options (FlWorkspace *self)
{
  return self->display_options;
}

FlTraceState *
fl_workspace_get_trace (FlWorkspace *self)
{
  return self->trace;
}

FlPage *
fl_workspace_get_page (FlWorkspace *self)
{
  return self->page;
}

FlDiscardQuestion *
fl_workspace_get_discard_question (FlWorkspace *self)
{
  return self->discard_question;
}

GListStore *
fl_workspace_get_results (FlWorkspace *self)
{
  return self->results;
}

double
fl_workspace_get_timeout_seconds (FlWorkspace *self)
{
  return self->timeout_seconds;
}

const FlOpenedReport *
fl_workspace_get_opened_report (FlWorkspace *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  return is_document_selected (self) && !state->is_working ? state->report : NULL;
}

FlRunOptions
fl_workspace_get_run_options (FlWorkspace *self, const FlConfig *config)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  FlRunOptions options = { .config = *config, .timeout_seconds = self->timeout_seconds };

  if (config->workload->takes_draft) {
    options.draft = state->draft;
    options.reference = state->reference;
  }
  options.reference.devices = fl_devices_get_list (self->devices);
  options.check_timing = FL_CHECK_MEANWHILE;
  options.check_kernel = fl_check_run;
  return options;
}

void
fl_workspace_set_shows_editor (FlWorkspace *self, gboolean shows_editor)
{
  set_flag (self, PROP_SHOWS_EDITOR, shows_editor);
  update_shows_result (self);
}

void
fl_workspace_set_shows_program (FlWorkspace *self, gboolean shows_program)
{
  set_flag (self, PROP_SHOWS_PROGRAM, shows_program);
}

gboolean
fl_workspace_shows_program (FlWorkspace *self)
{
  return self->flags[PROP_SHOWS_PROGRAM];
}

void
fl_workspace_show_message (FlWorkspace *self, const char *text)
{
  g_signal_emit (self, message_signal, 0, text);
}

void
fl_workspace_choose_line (FlWorkspace *self, guint line)
{
  g_signal_emit (self, line_chosen_signal, 0, line);
}

void
fl_workspace_choose_cell (FlWorkspace *self, const FlNamedCell *cell)
{
  g_signal_emit (self, cell_chosen_signal, 0, cell);
}

static gboolean
commit (FlWorkspace *self, guint signal)
{
  gboolean is_refused = FALSE;

  g_signal_emit (self, signal, 0, &is_refused);
  return !is_refused;
}

gboolean
fl_workspace_commit_form (FlWorkspace *self)
{
  return commit (self, commit_form_signal);
}

gboolean
fl_workspace_commit_fields (FlWorkspace *self)
{
  return commit (self, is_document_selected (self) ? commit_form_signal : commit_parameters_signal);
}

static void
fl_workspace_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, FL_WORKSPACE (object)->flags[id]);
}

static void
fl_workspace_dispose (GObject *object)
{
  fl_workspace_close (FL_WORKSPACE (object));

  G_OBJECT_CLASS (fl_workspace_parent_class)->dispose (object);
}

static void
fl_workspace_finalize (GObject *object)
{
  FlWorkspace *self = FL_WORKSPACE (object);

  g_free (self->diagnosed_case);
  g_object_unref (self->findings);
  g_object_unref (self->edits);
  g_object_unref (self->diagnosis);
  g_object_unref (self->devices);
  g_object_unref (self->scenarios);
  g_object_unref (self->document);
  g_object_unref (self->run);
  g_object_unref (self->display_options);
  g_object_unref (self->trace);
  g_object_unref (self->page);
  g_object_unref (self->discard_question);
  g_object_unref (self->results);

  G_OBJECT_CLASS (fl_workspace_parent_class)->finalize (object);
}

static guint
commit_signal_new (const char *name)
{
  return g_signal_new (name, FL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0,
                       g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 0);
}

static void
fl_workspace_class_init (FlWorkspaceClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fl_workspace_get_property;
  object_class->dispose = fl_workspace_dispose;
  object_class->finalize = fl_workspace_finalize;

  props[PROP_CAN_PLAY] = fl_param_spec_boolean ("can-play");
  props[PROP_CAN_BUILD] = fl_param_spec_boolean ("can-build");
  props[PROP_CAN_DIAGNOSE] = fl_param_spec_boolean ("can-diagnose");
  props[PROP_CAN_SAVE] = fl_param_spec_boolean ("can-save");
  props[PROP_SHOWS_EDITOR] = fl_param_spec_boolean ("shows-editor");
  props[PROP_SHOWS_PROGRAM] = fl_param_spec_boolean ("shows-program");
  props[PROP_SHOWS_RESULT] = fl_param_spec_boolean ("shows-result");
  g_object_class_install_properties (object_class, N_PROPS, props);

  message_signal = g_signal_new ("message", FL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  remarks_found_signal = g_signal_new ("remarks-found", FL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ARRAY);
  line_chosen_signal = g_signal_new ("line-chosen", FL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  cell_chosen_signal = g_signal_new ("cell-chosen", FL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  commit_form_signal = commit_signal_new ("commit-form");
  commit_parameters_signal = commit_signal_new ("commit-parameters");
}

static void
fl_workspace_init (FlWorkspace *self)
{
  self->devices = g_object_new (FL_TYPE_DEVICES, NULL);
  self->scenarios = g_object_new (FL_TYPE_SCENARIO_LIST, NULL);
  self->document = g_object_new (FL_TYPE_DOCUMENT, NULL);
  self->run = g_object_new (FL_TYPE_RUN_STATE, NULL);
  self->diagnosis = g_object_new (FL_TYPE_DIAGNOSIS_JOB, NULL);
  self->edits = fl_edit_check_new (self->document);
  self->findings = fl_finding_list_new (&(FlFindingSources){
      .document = self->document, .run = self->run, .job = self->diagnosis, .edits = self->edits });
  self->display_options = g_object_new (FL_TYPE_DISPLAY_OPTIONS, NULL);
  self->page = g_object_new (FL_TYPE_PAGE, NULL);
  self->discard_question = g_object_new (FL_TYPE_DISCARD_QUESTION, NULL);
  self->results = g_list_store_new (FL_TYPE_KEPT_RESULT);

  fl_connect (self->run, "summary-changed", on_summary_changed, self);
  fl_connect (self->devices, "notify::selected", on_device_selected, self);
  fl_connect (self->devices, "found", pass_device_on, self);
  fl_connect (self->scenarios, "notify::takes-draft", on_place_selected, self);
  fl_connect (self->diagnosis, "started", on_diagnosis_started, self);
  fl_connect (self->diagnosis, "changed", on_diagnosis_changed, self);
  fl_connect (self->page, "notify::name", update_shows_result, self);
  fl_connect (self->findings, "listed", on_findings_listed, self);
  update_shows_result (self);
}
