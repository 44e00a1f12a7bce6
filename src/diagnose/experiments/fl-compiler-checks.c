#include "fl-compiler-checks.h"

#include "fl-cure.h"
#include "fl-part.h"
#include "fl-variants.h"

#include <glib/gi18n.h>

gboolean
fl_calls_mul24 (const FlDiagnosisState *state)
{
  g_autoptr (FlCase) full = fl_case_replace_mul24 (state->work, FALSE);

  return full != NULL;
}

FlAnswer
fl_try_full_forms (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (FlCase) full = fl_case_replace_mul24 (state->work, FALSE);
  g_autoptr (FlCase) cut = fl_case_replace_mul24 (state->work, TRUE);
  FlAnswer answer = fl_try_cure (state, result, full, NULL);

  /* If the operands do fit in 24 bits, the cure points at the compiler instead. */
  if (answer == FL_ANSWER_YES)
    result->evidence.full_forms_cure =
        state->reference == NULL || fl_diagnosis_state_changes_reference (state, cut);
  return answer;
}

FlAnswer
fl_try_unoptimised (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (FlCase) variant = fl_case_copy (state->work);
  FlAnswer answer;

  fl_case_add_option (variant, "-cl-opt-disable");
  answer = fl_try_cure (state, result, variant, NULL);
  result->evidence.unoptimised_cures = answer == FL_ANSWER_YES;
  return answer;
}

gboolean
fl_ignores_groups (const FlDiagnosisState *state)
{
  return !fl_case_uses_groups (state->work);
}

FlAnswer
fl_try_other_group_size (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (FlCase) regrouped = fl_case_regroup (state->work);

  return fl_try_cure (state, result, regrouped, NULL);
}

gboolean
fl_has_separable_groups (const FlDiagnosisState *state)
{
  return fl_case_has_one_launch (state->work) && fl_part_is_possible (state->work) &&
         fl_part_count_groups (state->work) > 1;
}

typedef struct {
  guint64 group;
} GroupValues;

FlAnswer
fl_run_one_group (FlDiagnosisState *state, FlExperimentResult *result)
{
  GroupValues *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  g_autoptr (FlFrame) frame = fl_diagnosis_state_compare (state, state->readback);
  guint64 group = fl_part_guess_group (state->work, frame);
  FlPart part = fl_part_around (state->work, group, 1);
  g_autoptr (FlCase) work = fl_case_take_parts (state->work, &part, 1);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlReadback) suspect = fl_diagnosis_state_run_suspect (state, work, &error);
  g_autoptr (FlReadback) reference = NULL;

  values->group = group;
  if (suspect != NULL)
    reference = fl_diagnosis_state_run_reference (state, state->reference->device, work, &error);
  if (reference == NULL)
    return fl_experiment_result_give_up (result, error);
  if (fl_outputs_compare (work, suspect->values, reference->values) > FL_AGREE_WITHIN_ALLOWANCE)
    return FL_ANSWER_NO;
  return FL_ANSWER_YES;
}

char *
fl_describe_one_group (const FlExperimentResult *result)
{
  const GroupValues *values = result->values;

  return g_strdup_printf (result->answer == FL_ANSWER_NO ? _ ("Group %llu is wrong on its own too.")
                                                         : _ ("Group %llu is right on its own."),
                          (unsigned long long) values->group);
}
