#include "fl-optimisers.h"

#include "fl-finding-defects.h"
#include "fl-outputs.h"
#include "fl-strict.h"

#include <glib/gi18n.h>

typedef struct {
  const char *driver; /* That goes wrong when it optimises; interned. */
} Values;

/* NULL also if Oclgrind meets an instruction that it does not know. */
static FlReadback *
run_optimised (FlDiagnosisState *state, const FlDeviceInfo *compiler)
{
  g_autoptr (FlDeviceInfo) device = NULL;
  g_autoptr (FlCase) work = fl_case_make_optimised_reference (state->work, compiler);
  g_autoptr (FlReadback) readback = NULL;

  /* Nothing is ever optimised for a simulator. */
  if (compiler->type == FL_DEVICE_SIMULATOR) {
    device = fl_device_info_with_setting (compiler, "OCLGRIND_QUICK=0");
    device->type = FL_DEVICE_CPU;
  }
  readback = fl_diagnosis_state_run (state, device != NULL ? device : compiler, work,
                                     FL_EXECUTOR_REFERENCE, NULL);
  if (readback == NULL || strstr (readback->printed, "FATAL ERROR") != NULL)
    return NULL;
  return g_steal_pointer (&readback);
}

gboolean
fl_overflows (const FlDiagnosisState *state)
{
  for (guint i = 0; i < state->report->findings->len; i++)
    if (fl_check_report_finding (state->report, i)->fault == FL_FAULT_OVERFLOW)
      return TRUE;
  return FALSE;
}

static gboolean
disagree (const FlDiagnosisState *state, const FlReadback *one, const FlReadback *other)
{
  return fl_outputs_compare (state->work, one->values, other->values) == FL_DISAGREE;
}

/* The checked run wraps. A driver that differs from it even unoptimised may do so for another
 * reason: its own fault if it is the suspect, or its math library. */
static FlAnswer
test_wrapping (FlDiagnosisState *state, const FlDeviceInfo *compiler)
{
  FlTaint taint = { .report = state->report, .marks = FL_MARK_OVERFLOW };
  g_autoptr (FlReadback) optimised = run_optimised (state, compiler);
  g_autoptr (FlReadback) unoptimised = NULL;
  const FlReadback *wrapped = state->report->readback;

  if (optimised == NULL)
    return FL_ANSWER_UNKNOWN;
  if (!disagree (state, optimised, wrapped))
    return FL_ANSWER_YES;
  if (compiler == state->device || state->facts.uses_floats || state->evidence.defects != 0) {
    unoptimised = fl_diagnosis_state_run_reference (state, compiler, state->work, NULL);
    wrapped = unoptimised;
  }
  if (wrapped == NULL)
    return FL_ANSWER_UNKNOWN;
  if (!disagree (state, optimised, wrapped))
    return FL_ANSWER_YES;
  if (!fl_taint_can_be_followed (state->report))
    return FL_ANSWER_NO;
  return fl_taint_covers (&taint, state->work, optimised->values, wrapped->values, TRUE)
             ? FL_ANSWER_NO
             : FL_ANSWER_UNKNOWN;
}

/* The suspect comes first, unless it gave no result. */
static GPtrArray *
list_compilers (const FlDiagnosisState *state)
{
  GPtrArray *compilers = fl_device_list_rank (state->devices, FL_DEVICE_CPU);

  if (state->devices->simulator != NULL &&
      fl_simulator_is_quick (state->work, state->facts.operations))
    g_ptr_array_add (compilers, state->devices->simulator);
  for (guint i = compilers->len; i-- > 0;)
    if (g_str_equal (((FlDeviceInfo *) g_ptr_array_index (compilers, i))->platform,
                     state->device->platform))
      g_ptr_array_remove_index (compilers, i);
  if (state->record->error == NULL && !state->record->spares_device)
    g_ptr_array_insert (compilers, 0, state->device);
  return compilers;
}

/* Only the suspect itself can show that it wraps. */
static FlAnswer
test_compilers (FlDiagnosisState *state, Values *values)
{
  g_autoptr (GPtrArray) compilers = list_compilers (state);
  FlAnswer answer = FL_ANSWER_UNKNOWN;

  for (guint i = 0; i < compilers->len; i++) {
    const FlDeviceInfo *compiler = g_ptr_array_index (compilers, i);
    FlAnswer own = test_wrapping (state, compiler);

    if (own == FL_ANSWER_NO) {
      values->driver = g_intern_string (fl_device_info_get_driver_name (compiler));
      return own;
    }
    if (compiler == state->device)
      answer = own;
  }
  return answer;
}

FlAnswer
fl_weigh_overflow (FlDiagnosisState *state, FlExperimentResult *result)
{
  static const FlDefectWeight weights[] = { [FL_ANSWER_UNKNOWN] = FL_DEFECT_UNWEIGHED,
                                            [FL_ANSWER_YES] = FL_DEFECT_DORMANT,
                                            [FL_ANSWER_NO] = FL_DEFECT_COUNTS };
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  FlAnswer answer = FL_ANSWER_UNKNOWN;

  /* Otherwise any two runs may differ. */
  if (!state->facts.uses_atomic_results)
    answer = test_compilers (state, values);
  if (answer == FL_ANSWER_UNKNOWN)
    result->evidence.freedom = FL_DOUBT_UNDEFINED_UNTESTED;

  result->defects = fl_defects_new ();
  for (guint i = 0; i < state->report->findings->len; i++) {
    const FlFinding *finding = fl_check_report_finding (state->report, i);
    FlDefect *defect;

    if (finding->fault != FL_FAULT_OVERFLOW)
      continue;
    defect = fl_defect_from_finding (finding, state->report);
    defect->weight = weights[answer];
    fl_defects_add (result->defects, defect);
  }
  return answer;
}

char *
fl_describe_overflow (const FlExperimentResult *result)
{
  const Values *values = result->values;

  if (result->answer == FL_ANSWER_NO)
    return g_strdup_printf (_ ("%s gives another result than wrapping would."), values->driver);
  if (result->answer == FL_ANSWER_YES)
    return g_strdup (_ ("The number wraps round with every compiler that was tried."));
  return g_strdup (_ ("It is not known whether the number wraps round on the device."));
}

gboolean
fl_optimiser_is_suspected (const FlDiagnosisState *state)
{
  return state->evidence.unoptimised_cures && state->evidence.repeatable &&
         state->evidence.coverage >= FL_COVERED_ENOUGH;
}

FlAnswer
fl_try_other_optimisers (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  const FlCpuReferences *references = state->references;
  FlAnswer answer = FL_ANSWER_UNKNOWN;

  for (guint i = 0; i < references->count; i++) {
    const FlCpuReference *reference = &references->items[i];
    g_autoptr (FlReadback) readback = NULL;

    if (reference->independent &&
        fl_cpu_references_agrees_with (references, state->work, reference))
      readback = run_optimised (state, reference->device);
    if (readback == NULL)
      continue;
    if (disagree (state, readback, reference->readback)) {
      values->driver = g_intern_string (fl_device_info_get_driver_name (reference->device));
      result->evidence.freedom = FL_DOUBT_ALIASING;
      fl_diagnosis_state_show (state, readback);
      return FL_ANSWER_NO;
    }
    answer = FL_ANSWER_YES;
  }
  if (answer == FL_ANSWER_UNKNOWN)
    result->evidence.freedom = FL_DOUBT_UNDEFINED_UNTESTED;
  return answer;
}

char *
fl_describe_other_optimisers (const FlExperimentResult *result)
{
  const Values *values = result->values;

  if (result->answer == FL_ANSWER_NO)
    return g_strdup_printf (_ ("%s goes wrong too when it optimises."), values->driver);
  if (result->answer == FL_ANSWER_YES)
    return g_strdup (_ ("The other compilers give the expected values."));
  return g_strdup (_ ("No other compiler could run the kernel."));
}
