#include "fl-launch-diagnosis.h"

#include "fl-case-workload.h"
#include "fl-launch-checker.h"
#include "fl-run-loop.h"

void
fl_launch_diagnosis_free (FlLaunchDiagnosis *self)
{
  g_clear_pointer (&self->diagnosis, fl_diagnosis_unref);
  g_clear_pointer (&self->record, fl_run_record_free);
  g_free (self);
}

static FlLaunchDiagnosis *
begin (FlTraceCases *cases, const FlTraceLaunch *launch, GError **error)
{
  g_auto (FlLaunchCase) launch_case = { 0 };
  g_autoptr (FlDraft) draft = NULL;
  FlRunRecord record = { .device = fl_trace_cases_get_device (cases, launch),
                         .options = { .timeout_seconds =
                                          fl_trace_cases_get_wait (cases)->timeout_seconds,
                                      .reference.devices = fl_trace_cases_get_devices (cases) },
                         .is_recorded = launch->outputs_id != 0 };
  FlLaunchDiagnosis *self;

  if (!fl_trace_cases_read (cases, launch, &launch_case, error))
    return NULL;
  if (launch_case.test->work->refusal != NULL) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", launch_case.test->work->refusal);
    return NULL;
  }
  draft = fl_draft_new_from_test (launch_case.test);
  record.options.draft = draft;
  fl_config_init (&record.options.config, &fl_case_workload);
  self = g_new0 (FlLaunchDiagnosis, 1);
  self->launch = launch;
  self->record = fl_run_record_copy (&record);
  return self;
}

/* The record outlives the cases, and so must not keep their workers. */
static FlLaunchDiagnosis *
finish (FlLaunchDiagnosis *taken, FlTraceCases *cases, FlExperimentFunc on_progress, gpointer data,
        GError **error)
{
  g_autoptr (FlLaunchDiagnosis) self = taken;
  const FlWaitOptions *wait = fl_trace_cases_get_wait (cases);
  FlRunRecord record = *self->record;

  record.options.worker_cache = wait->cache;
  self->diagnosis = fl_diagnose (&record, wait->cancellable, on_progress, data, error);
  return self->diagnosis != NULL ? g_steal_pointer (&self) : NULL;
}

static void
run_on_device (FlRunRecord *record, GCancellable *cancellable)
{
  FlRunLoop loop = { .frames = 1, .pace = FL_PACE_FULL };
  g_auto (FlRunResult) result = { 0 };

  fl_run_to_end (record->device, &record->options, &loop, cancellable, &result);
  if (fl_run_result_get_frame (&result) != NULL)
    record->frame = fl_frame_ref (fl_run_result_get_frame (&result));
  if (fl_error_is_symptom (result.error))
    record->error = g_steal_pointer (&result.error);
}

static FlFrame *
compare_recording (FlTraceCases *cases, const FlTraceLaunch *launch)
{
  g_autoptr (FlLaunchChecker) checker = fl_launch_checker_new (cases);
  g_auto (FlLaunchResult) result = { 0 };

  return fl_launch_checker_check (checker, launch, &result);
}

FlLaunchDiagnosis *
fl_launch_diagnose (FlTraceCases *cases, const FlTraceLaunch *launch, FlFrame *frame,
                    FlExperimentFunc on_progress, gpointer data, GError **error)
{
  FlLaunchDiagnosis *self = begin (cases, launch, error);

  if (self == NULL)
    return NULL;
  if (self->record->is_recorded)
    self->record->frame = frame != NULL ? fl_frame_ref (frame) : compare_recording (cases, launch);
  else
    run_on_device (self->record, fl_trace_cases_get_wait (cases)->cancellable);
  self->record->has_failed_before =
      !self->record->is_recorded &&
      (launch->failure != 0 || launch->command.id > fl_trace_cases_get_trace (cases)->last_exit);
  return finish (self, cases, on_progress, data, error);
}

FlLaunchDiagnosis *
fl_launch_check_kernel (FlTraceCases *cases, const FlTraceLaunch *launch, GError **error)
{
  FlLaunchDiagnosis *self = begin (cases, launch, error);

  if (self == NULL)
    return NULL;
  self->record->checks_only_kernel = TRUE;
  return finish (self, cases, NULL, NULL, error);
}
