#include "fl-trace-command.h"

#include "fl-case-file.h"
#include "fl-diagnosis-printer.h"
#include "fl-json-trace.h"
#include "fl-launch-ranges.h"
#include "fl-trace-diagnosis-words.h"
#include "fl-trial.h"

#include <glib/gi18n.h>

/* In a longer trace, only the launches that did not pass are listed. */
#define MOST_LISTED 40

static FlTrace *
open_trace (FlCommand *command, const FlRunRequest *request, GError **error)
{
  g_autoptr (FlCapture) capture = NULL;
  int exit_status;

  if (request->capture.command == NULL)
    return fl_trace_open (request->path, error);
  capture = fl_capture_request_run (&request->capture, command, NULL, error);
  if (capture == NULL)
    return NULL;
  exit_status = fl_capture_get_exit_status (capture);
  json_object_set_int_member (command->result, "exit_status", exit_status);
  if (exit_status != 0)
    fl_command_print (command, _ ("The program ended with the status %d.\n"), exit_status);
  return fl_trace_ref (fl_capture_get_trace (capture));
}

static gboolean
check_ranges (const FlTrace *trace, const GArray *ranges, GError **error)
{
  for (guint i = 0; ranges != NULL && i < ranges->len; i++) {
    guint64 first = g_array_index (ranges, FlLaunchRange, i).first;

    if (first > trace->launches->len)
      return fl_fail_at (error, trace->file.path, 0,
                         _ ("There is no launch %1$llu: the trace has %2$u."),
                         (unsigned long long) first, trace->launches->len);
  }
  return TRUE;
}

static void
on_launch (const FlTraceLaunch *launch, const FlLaunchResult *result, FlFrame *frame,
           double fraction_done, gpointer unused)
{
  g_autofree char *text = NULL;

  if (!fl_progress_is_due ())
    return;
  text = g_strdup_printf (_ ("Checked launch %1$u, “%2$s”"), launch->index, launch->kernel->title);
  fl_progress_show (fraction_done, text);
}

static void
print_launches (FlCommand *command, const FlTraceCheck *check)
{
  guint n_listed = 0;

  for (guint i = 0; i < check->launches->len && n_listed < MOST_LISTED; i++) {
    const FlTraceLaunch *launch = g_ptr_array_index (check->launches, i);
    const FlLaunchResult *result = &check->results[i];

    if (check->launches->len > MOST_LISTED && result->message == NULL)
      continue;
    n_listed++;
    fl_command_print (command, "%5u  %-10s  %s%s%s\n", launch->index, fl_status_id (result->status),
                      launch->kernel->title, result->message != NULL ? ": " : "",
                      result->message != NULL ? result->message : "");
  }
  for (FlStatus status = 0; check->launches->len > MOST_LISTED && status <= FL_STATUS_ERROR;
       status++)
    if (check->counts[status] > 0)
      fl_command_print (command, "%5u× %s\n", check->counts[status], fl_status_id (status));
}

static void
conclude_check (FlCommand *command, const FlTraceCheck *check)
{
  g_autofree char *message = fl_trace_check_describe (check);
  FlRunResult shown = { .latest = check->first_bad != NULL ? check->frame : NULL };

  print_launches (command, check);
  fl_command_print (command, "%s\n", message);
  if (command->json)
    fl_json_set_trace_check (command->result, check);
  json_object_set_boolean_member (command->result, "interrupted", fl_interrupt_is_requested ());
  fl_trial_print_findings (&shown, command);
}

static void
on_stage (const char *doing, double fraction_done, gpointer command)
{
  fl_progress_show (fraction_done, doing);
}

static void
print_diagnosis (FlCommand *command, const FlTraceDiagnosis *diagnosis)
{
  g_autofree char *headline = fl_trace_diagnosis_write_headline (diagnosis);
  g_autoptr (GPtrArray) causes = fl_trace_diagnosis_list_causes (diagnosis);
  g_autoptr (GArray) findings = fl_trace_diagnosis_list_findings (diagnosis);
  g_autoptr (GPtrArray) unchecked = fl_trace_diagnosis_list_unchecked (diagnosis);
  g_autoptr (GPtrArray) advice = fl_trace_diagnosis_list_advice (diagnosis);
  g_autoptr (GPtrArray) sentences = g_ptr_array_new ();
  g_autoptr (GString) verdict = g_string_new (fl_verdict_kinds[diagnosis->verdict].id);

  for (guint i = 0; i < causes->len; i++)
    g_string_append_printf (verdict, "%s%s%s", i == 0 ? " (" : ", ",
                            (char *) g_ptr_array_index (causes, i),
                            i + 1 == causes->len ? ")" : "");
  for (guint i = 0; i < findings->len; i++)
    g_ptr_array_add (sentences, g_array_index (findings, FlTraceFinding, i).text);
  fl_command_print_verdict (command, verdict->str, headline, sentences, unchecked, advice);
}

static FlTraceDiagnosis *
diagnose (FlCommand *command, FlTraceCheck *check, GError **error)
{
  FlTraceDiagnosisProgress progress = { .on_stage = on_stage,
                                        .on_experiment = fl_command_print_experiment,
                                        .data = command };
  FlTraceDiagnosis *diagnosis = fl_trace_diagnose (check, &progress, error);

  if (diagnosis == NULL)
    return NULL;
  print_diagnosis (command, diagnosis);
  fl_json_set_trace_diagnosis (command->result, diagnosis);
  return diagnosis;
}

static gboolean
save_case (FlTraceCases *cases, const FlTraceLaunch *launch, const char *path, GError **error)
{
  g_auto (FlLaunchCase) launch_case = { 0 };
  g_autoptr (FlDraft) draft = NULL;

  if (!fl_trace_cases_read (cases, launch, &launch_case, error))
    return FALSE;
  if (launch_case.test->work->refusal != NULL)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", launch_case.test->work->refusal);
  draft = fl_draft_new_from_test (launch_case.test);
  return fl_draft_save (draft, path, error);
}

static gboolean
save_report (FlCommand *command, FlTraceCheck *check, const FlTraceLaunch *launch,
             const FlTraceDiagnosis *diagnosis, const char *path, GError **error)
{
  const FlLaunchDiagnosis *known = diagnosis != NULL ? diagnosis->subject : NULL;
  g_autoptr (FlLaunchDiagnosis) own = NULL;

  if (known == NULL) {
    fl_progress_show (-1, _ ("Writing the bug report…"));
    own = fl_launch_diagnose (check->cases, launch, check->shown == launch ? check->frame : NULL,
                              NULL, NULL, error);
    known = own;
  }
  return known != NULL &&
         fl_command_save_report (command, known->record, known->diagnosis, diagnosis, path, error);
}

/* Each is of the launch that matters most. @diagnosis may be NULL. */
static gboolean
save_files (FlCommand *command, const FlRunRequest *request, FlTraceCheck *check,
            const FlTraceDiagnosis *diagnosis, GError **error)
{
  const FlLaunchDiagnosis *subject = diagnosis != NULL ? diagnosis->subject : NULL;
  const FlTraceLaunch *launch =
      check->launches->len == 1 ? g_ptr_array_index (check->launches, 0) : check->shown;
  FlRunResult shown = { .latest = subject != NULL ? subject->record->frame : check->frame };

  if (subject != NULL)
    launch = subject->launch;
  if (launch == NULL)
    return TRUE;
  if (request->report_path != NULL &&
      !save_report (command, check, launch, diagnosis, request->report_path, error))
    return FALSE;
  if (request->save_path != NULL && !save_case (check->cases, launch, request->save_path, error))
    return FALSE;
  return fl_trial_save_pictures (&shown, request, error);
}

static int
get_exit_status (const FlTraceCheck *check, const FlTraceDiagnosis *diagnosis)
{
  if (diagnosis == NULL)
    return fl_exit_status (check->status, NULL);
  return fl_exit_status_of_verdict (diagnosis->verdict, fl_trace_diagnosis_found_fault (diagnosis));
}

static FlTraceCheck *
check_trace (FlCommand *command, const FlRunRequest *request, GError **error)
{
  const GArray *ranges = request->capture.command == NULL ? request->capture.ranges : NULL;
  g_autoptr (FlTrace) trace = open_trace (command, request, error);
  g_autoptr (FlTraceCases) cases = NULL;

  if (trace == NULL || !check_ranges (trace, ranges, error))
    return NULL;
  cases = fl_trace_cases_new (trace, fl_command_get_devices (command), command->timeout_seconds,
                              fl_interrupt_get_cancellable ());
  fl_progress_show (0, _ ("Checking the launches…"));
  return fl_trace_check (cases, ranges, on_launch, NULL);
}

FlFrame *
fl_trace_command_make_frame (FlCommand *command, const FlRunRequest *request, GError **error)
{
  g_autoptr (FlTraceCheck) check = check_trace (command, request, error);
  g_autofree char *message = NULL;

  if (check == NULL)
    return NULL;
  if (check->frame != NULL) {
    json_object_set_int_member (command->result, "launch", check->shown->index);
    fl_progress_clear ();
    fl_command_print (command, _ ("Launch %1$u, “%2$s”\n"), check->shown->index,
                      check->shown->kernel->title);
    return fl_frame_ref (check->frame);
  }
  message = fl_trace_check_describe (check);
  fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", message);
  return NULL;
}

int
fl_trace_command (FlCommand *command, const FlRunRequest *request)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlTraceCheck) check = check_trace (command, request, &error);
  g_autoptr (FlTraceDiagnosis) diagnosis = NULL;

  if (check == NULL)
    return fl_command_fail (command, error);
  conclude_check (command, check);

  if (g_str_equal (command->name, "diagnose"))
    diagnosis = diagnose (command, check, &error);
  if (error != NULL || !save_files (command, request, check, diagnosis, &error))
    return fl_command_fail (command, error);
  return get_exit_status (check, diagnosis);
}
