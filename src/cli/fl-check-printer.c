#include "fl-check-printer.h"

#include "fl-diagnosis-words.h"
#include "fl-json.h"
#include "fl-run-check.h"

#include <glib/gi18n.h>

static void
note_unchecked (FlCommand *command, const char *reason)
{
  g_autoptr (GPtrArray) reasons = g_ptr_array_new ();

  if (reason != NULL) {
    g_ptr_array_add (reasons, (gpointer) reason);
    fl_command_print (command, "%s\n", reason);
  }
  json_object_set_array_member (command->result, "findings", json_array_new ());
  json_object_set_string_member (command->result, "kernel_check", "none");
  fl_json_set_sentences (command->result, "not_checked", reasons);
}

void
fl_command_print_kernel_check (FlCommand *command, const FlKernelCheck *check)
{
  const FlDiagnosis *diagnosis = check != NULL ? fl_kernel_check_get_diagnosis (check) : NULL;
  g_autofree char *description = check != NULL ? fl_kernel_check_describe (check) : NULL;
  g_autoptr (GPtrArray) findings = NULL;
  g_autoptr (GPtrArray) unchecked = NULL;

  if (diagnosis == NULL) {
    note_unchecked (command, description);
    return;
  }
  findings = fl_diagnosis_list_findings (diagnosis);
  unchecked = fl_diagnosis_list_unchecked (diagnosis);
  fl_json_set_kernel_findings (command->result, diagnosis);

  /* A finding that counts speaks for itself. */
  if (check->summary.state < FL_KERNEL_GUESSED)
    fl_command_print (command, "%s\n", description);
  fl_command_print_list (command, _ ("Findings"), findings);
  if (check->summary.state == FL_KERNEL_PARTIAL)
    fl_command_print_list (command, _ ("Not checked"), unchecked);
}
