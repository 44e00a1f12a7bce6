#include "fl-diagnosis-printer.h"

#include "fl-diagnosis-words.h"
#include "fl-json.h"

#include <glib/gi18n.h>

static void
on_progress (const FlExperiment *experiment, FlExperimentResult *result, FlFrame *frame,
             gpointer command)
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
  return fl_diagnose (record, fl_interrupt_get_cancellable (), on_progress, command, error);
}

static void
print_list (FlCommand *command, const char *title, GPtrArray *sentences)
{
  if (sentences->len > 0)
    fl_command_print (command, "\n%s\n", title);
  for (guint i = 0; i < sentences->len; i++)
    fl_command_print (command, "  %s\n", (char *) g_ptr_array_index (sentences, i));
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
  fl_command_print (command, _ ("\nVerdict: %s\n  %s\n"), verdict, headline);
  print_list (command, _ ("Findings"), findings);
  print_list (command, _ ("Not checked"), unchecked);
  print_list (command, _ ("What to do next"), advice);
  if (fl_diagnosis_found_fault (diagnosis))
    return FL_EXIT_FAULT;
  return diagnosis->verdict.kind == FL_VERDICT_INCONCLUSIVE ? FL_EXIT_COULD_NOT_RUN : FL_EXIT_PASS;
}
