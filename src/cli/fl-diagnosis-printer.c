#include "fl-diagnosis-printer.h"

#include "fl-diagnosis-words.h"
#include "fl-file.h"
#include "fl-json.h"
#include "fl-report.h"

#include <glib/gi18n.h>

void
fl_command_print_experiment (const FlExperiment *experiment, FlExperimentResult *result,
                             FlFrame *frame, gpointer command)
{
  static const char *const marks[] = {
    [FL_ANSWER_YES] = "✓", [FL_ANSWER_NO] = "✕", [FL_ANSWER_UNKNOWN] = "–"
  };
  g_autofree char *detail = NULL;

  if (result == NULL) {
    fl_progress_show (-1, _ (experiment->title));
    return;
  }
  detail = fl_experiment_result_describe (result);
  fl_command_print (command, "  %s %s: %s\n", marks[result->answer], _ (experiment->title), detail);
}

FlDiagnosis *
fl_command_diagnose (FlCommand *command, const FlRunRecord *record, GError **error)
{
  fl_command_print (command, "\n%s\n", _ ("Experiments"));
  return fl_diagnose (record, fl_interrupt_get_cancellable (), fl_command_print_experiment, command,
                      error);
}

void
fl_command_print_verdict (FlCommand *command, const char *verdict, const char *headline,
                          GPtrArray *findings, GPtrArray *unchecked, GPtrArray *advice)
{
  fl_command_print (command, _ ("\nVerdict: %s\n  %s\n"), verdict, headline);
  fl_command_print_list (command, _ ("Findings"), findings);
  fl_command_print_list (command, _ ("Not checked"), unchecked);
  fl_command_print_list (command, _ ("What to do next"), advice);
}

int
fl_exit_status_of_verdict (FlVerdictKind verdict, gboolean found_fault)
{
  if (found_fault)
    return FL_EXIT_FAULT;
  return verdict == FL_VERDICT_INCONCLUSIVE ? FL_EXIT_COULD_NOT_RUN : FL_EXIT_PASS;
}

int
fl_command_conclude_diagnosis (FlCommand *command, const FlDiagnosis *diagnosis)
{
  g_autofree char *verdict = fl_diagnosis_name_verdict (diagnosis);
  g_autofree char *headline = fl_diagnosis_write_headline (diagnosis);
  g_autoptr (GPtrArray) findings = fl_diagnosis_list_findings (diagnosis);
  g_autoptr (GPtrArray) unchecked = fl_diagnosis_list_unchecked (diagnosis);
  g_autoptr (GPtrArray) advice = fl_diagnosis_list_advice (diagnosis);

  fl_json_set_diagnosis (command->result, diagnosis);
  fl_command_print_verdict (command, verdict, headline, findings, unchecked, advice);
  return fl_exit_status_of_verdict (diagnosis->verdict.kind, fl_diagnosis_found_fault (diagnosis));
}

gboolean
fl_command_save_report (FlCommand *command, const FlRunRecord *record, FlDiagnosis *diagnosis,
                        const FlTraceDiagnosis *program, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (FlReport) report = NULL;

  fl_progress_show (-1, _ ("Writing the bug report…"));
  /* Ctrl+C may have ended a long run, and its result is still wanted. */
  report = fl_report_compose (record, diagnosis, program,
                              fl_interrupt_is_requested () ? NULL : fl_interrupt_get_cancellable (),
                              error);
  if (report == NULL || !fl_file_replace (path, report->archive, error))
    return FALSE;
  json_object_set_string_member (command->result, "report", name);
  fl_command_print (command, _ ("Saved “%s”. %s\n"), name,
                    report->shrunk != NULL ? report->shrunk : "");
  return TRUE;
}
