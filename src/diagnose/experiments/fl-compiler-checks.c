#include "fl-compiler-checks.h"

#include "fl-cure.h"
#include "fl-part.h"
#include "fl-variants.h"

#include "fl-image-variants.h"
#include <glib/gi18n.h>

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
  return !state->facts.uses_groups;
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
  return fl_case_has_one_launch (state->work) && fl_part_is_possible (state->cpu_work) &&
         fl_part_count_groups (state->work) > 1;
}

typedef struct {
  guint64 group;
} GroupValues;

/* Oclgrind can run one group of a case that is too large for it, and so be a second reference. */
static gboolean
simulator_confirms (FlDiagnosisState *state, const FlCase *group, const FlReadback *reference)
{
  const FlCpuReference *simulator = &state->references->items[0];
  g_autoptr (FlReadback) readback = NULL;

  if (simulator->device->type != FL_DEVICE_SIMULATOR || !simulator->independent ||
      simulator->readback != NULL || fl_case_filters_without_addressing (group))
    return FALSE;
  readback = fl_diagnosis_state_run_reference (state, simulator->device, group, NULL);
  return readback != NULL &&
         fl_outputs_compare (group, readback->values, reference->values) <= FL_AGREE_ROUGHLY;
}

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
  FlAgreement agreement;

  values->group = group;
  if (suspect != NULL)
    reference = fl_diagnosis_state_run_reference (state, state->reference->device, work, &error);
  if (reference == NULL)
    return fl_experiment_result_give_up (result, error);
  agreement = fl_outputs_compare (work, suspect->values, reference->values);
  if (agreement == FL_DISAGREE && state->evidence.confirmations == 1 &&
      simulator_confirms (state, work, reference))
    result->evidence.confirmations = 2;
  return agreement > FL_AGREE_WITHIN_ALLOWANCE ? FL_ANSWER_NO : FL_ANSWER_YES;
}

char *
fl_describe_one_group (const FlExperimentResult *result)
{
  const GroupValues *values = result->values;

  return g_strdup_printf (result->answer == FL_ANSWER_NO ? _ ("Group %llu is wrong on its own too.")
                                                         : _ ("Group %llu is right on its own."),
                          (unsigned long long) values->group);
}
