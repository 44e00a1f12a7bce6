#include "fl-diagnosis-printer.h"

#include "fl-json.h"

#include <glib/gi18n.h>

static void
on_experiment (const FlExperiment *experiment, FlFrame *frame, gpointer command)
{
  static const char *const marks[] = {
    [FL_OUTCOME_CLEAN] = "✓", [FL_OUTCOME_FAULTY] = "✕", [FL_OUTCOME_SKIPPED] = "–"
  };

  if (experiment->outcome == FL_OUTCOME_RUNNING)
    fl_progress_show (-1, experiment->title);
  else
    fl_command_print (command, "  %s %s: %s\n", marks[experiment->outcome], experiment->title,
                      experiment->detail);
}

FlDiagnosis *
fl_command_diagnose (FlCommand *command, const FlRunRecord *record, GError **error)
{
  fl_command_print (command, "\n%s\n", _ ("Experiments"));
  return fl_diagnose (record, fl_interrupt_get_cancellable (), on_experiment, command, error);
}

static void
print_list (FlCommand *command, const char *title, GPtrArray *sentences)
{
  for (guint i = 0; i < sentences->len; i++)
    fl_command_print (command, "%s%s%s  %s\n", i == 0 ? "\n" : "", i == 0 ? title : "",
                      i == 0 ? "\n" : "", (char *) g_ptr_array_index (sentences, i));
}

int
fl_command_conclude_diagnosis (FlCommand *command, const FlDiagnosis *diagnosis)
{
  g_autoptr (GPtrArray) findings = fl_diagnosis_list_findings (diagnosis);
  g_autofree char *verdict = fl_diagnosis_name_verdict (diagnosis);

  fl_json_set_diagnosis (command->result, diagnosis);
  fl_command_print (command, _ ("\nVerdict: %s\n  %s\n"), verdict, diagnosis->headline);
  print_list (command, _ ("Findings"), findings);
  print_list (command, _ ("Not checked"), diagnosis->unchecked);
  print_list (command, _ ("What to do next"), diagnosis->advice);
  return fl_diagnosis_found_fault (diagnosis)                 ? FL_EXIT_FAULT
         : diagnosis->verdict.kind == FL_VERDICT_INCONCLUSIVE ? FL_EXIT_COULD_NOT_RUN
                                                              : FL_EXIT_PASS;
}
