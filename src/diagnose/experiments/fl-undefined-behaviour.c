#include "fl-undefined-behaviour.h"

#include "fl-image-variants.h"
#include "fl-needs.h"
#include "fl-strict.h"
#include "fl-variants.h"

#include <glib/gi18n.h>

#define TRAPS "integer-divide-by-zero,float-cast-overflow"
#define TRAP_MARK "faultline-trap"
/* They are weak because each source of a linked program gets them. */
#define TRAP_HANDLER(name)                                                                         \
  "__attribute__ ((weak)) void __ubsan_handle_" name                                               \
  "_overflow_minimal (void) { printf (\"" TRAP_MARK "\\n\"); }\n"
/* A comparison that rounding tips over makes a few cells grossly wrong: one in so many. */
#define FEW_CELLS_ONE_IN 50

gboolean
fl_may_be_undefined (const FlDiagnosisState *state)
{
  return fl_is_foreign_kernel (state) && state->evidence.freedom == FL_DOUBT_NONE;
}

/* An atomic update whose result is dropped gives the same total in any order. */
static gboolean
may_depend_on_atomics (const FlDiagnosisState *state)
{
  if (fl_case_mentions (
          state->work,
          "\\batom(ic)?_\\w*(xchg|exchange)|([-=+*/%&|^<>?,(\\[]|\\breturn)\\s*atom(ic)?_"))
    return TRUE;
  return state->failure != NULL && fl_case_mentions (state->work, "\\bvolatile\\b");
}

static gboolean
leaves_group_size_open (const FlCase *work)
{
  for (guint i = 0; i < work->launches->len; i++)
    if (fl_case_launch (work, i)->local_size[0] == 0 && !fl_case_launch (work, i)->planted)
      return fl_case_uses_groups (work);
  return FALSE;
}

static gboolean
may_be_rounding (const FlDiagnosisState *state)
{
  gboolean is_inexact = !state->device->divides_exactly && fl_case_may_divide (state->work);
  g_autoptr (FlFrame) frame = NULL;
  guint64 excusable;

  if (state->readback == NULL || !fl_case_uses_floats (state->work))
    return FALSE;
  frame = fl_diagnosis_state_compare (state, state->readback);
  if (frame->cells_wrong == 0)
    return FALSE;
  excusable = is_inexact ? frame->cells_checked / FEW_CELLS_ONE_IN : 0;
  return state->amplifies_rounding || frame->cells_wrong - frame->cells_slight <= excusable;
}

static gboolean
converts_out_of_range (FlDiagnosisState *state)
{
  g_autoptr (FlCase) saturated = fl_case_saturate_conversions (state->work);

  return state->reference != NULL && saturated != NULL &&
         fl_diagnosis_state_changes_reference (state, saturated);
}

FlAnswer
fl_find_freedom (FlDiagnosisState *state, FlExperimentResult *result)
{
  if (may_depend_on_atomics (state))
    result->evidence.freedom = FL_DOUBT_ATOMICS;
  else if (leaves_group_size_open (state->work))
    result->evidence.freedom = FL_DOUBT_GROUP_SIZE;
  else if (may_be_rounding (state))
    result->evidence.freedom = FL_DOUBT_ROUNDING;
  else if (converts_out_of_range (state))
    result->evidence.freedom = FL_DOUBT_CONVERSION;
  return result->evidence.freedom == FL_DOUBT_NONE ? FL_ANSWER_YES : FL_ANSWER_NO;
}

gboolean
fl_repeats_and_was_checked (const FlDiagnosisState *state)
{
  return state->evidence.repeatable && state->evidence.coverage >= FL_COVERED_ENOUGH &&
         state->checked != NULL;
}

gboolean
fl_converts_or_divides (const FlDiagnosisState *state)
{
  return fl_case_uses_floats (state->work) || fl_case_mentions (state->work, "[/%]");
}

/* Oclgrind lets these pass, but hands options on to Clang, whose checks call the handlers. */
FlAnswer
fl_trap_conversions (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (FlCase) work = fl_case_copy (state->checked);
  g_autoptr (FlReadback) readback = NULL;
  g_autoptr (GError) error = NULL;

  fl_case_prepend (work, TRAP_HANDLER ("float_cast") TRAP_HANDLER ("divrem"));
  fl_case_add_option (work, "-fsanitize=" TRAPS " -fsanitize-recover=" TRAPS
                            " -fsanitize-minimal-runtime");
  readback = fl_diagnosis_state_run_reference (state, state->devices->simulator, work, &error);
  if (readback == NULL) {
    result->evidence.freedom = FL_DOUBT_UNDEFINED_UNTESTED;
    return fl_experiment_result_give_up (result, error);
  }
  if (strstr (readback->printed, TRAP_MARK) == NULL)
    return FL_ANSWER_YES;
  result->evidence.freedom = FL_DOUBT_CONVERSION;
  return FL_ANSWER_NO;
}

char *
fl_describe_conversions (const FlExperimentResult *result)
{
  return g_strdup (result->answer == FL_ANSWER_NO ? _ ("The kernel does one of these.")
                                                  : _ ("The kernel does neither."));
}

gboolean
fl_optimiser_is_suspected (const FlDiagnosisState *state)
{
  return state->evidence.unoptimised_cures;
}

/* NULL also if Oclgrind meets an instruction that it does not know. */
static FlReadback *
run_optimised (FlDiagnosisState *state, const FlDeviceInfo *reference)
{
  g_autoptr (FlDeviceInfo) device = fl_device_info_with_setting (reference, "OCLGRIND_QUICK=0");
  g_autoptr (FlCase) work = fl_case_make_strict (state->work, FL_STRICT_ALL, reference);
  g_autoptr (FlReadback) readback = NULL;

  fl_case_round_image_writes (work);
  /* Nothing is ever optimised for a simulator. */
  device->type = FL_DEVICE_CPU;
  readback = fl_diagnosis_state_run (state, device, work, FL_EXECUTOR_REFERENCE, NULL);
  if (readback == NULL || strstr (readback->printed, "FATAL ERROR") != NULL)
    return NULL;
  return g_steal_pointer (&readback);
}

typedef struct {
  const char *driver; /* That goes wrong too; interned. */
} OptimiserValues;

FlAnswer
fl_try_other_optimisers (FlDiagnosisState *state, FlExperimentResult *result)
{
  OptimiserValues *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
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
    if (fl_outputs_compare (state->work, readback->values, reference->readback->values) ==
        FL_DISAGREE) {
      values->driver = g_intern_string (fl_device_info_get_driver_name (reference->device));
      result->evidence.freedom = FL_DOUBT_OVERFLOW;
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
  const OptimiserValues *values = result->values;

  if (result->answer == FL_ANSWER_NO)
    return g_strdup_printf (_ ("%s goes wrong too when it optimises."), values->driver);
  if (result->answer == FL_ANSWER_YES)
    return g_strdup (_ ("They still give the expected values."));
  return g_strdup (_ ("No other compiler could run it."));
}
