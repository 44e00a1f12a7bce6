#include "fl-open-choices.h"

#include "fl-needs.h"
#include "fl-outputs.h"
#include "fl-variants.h"

#include <glib/gi18n.h>

/* A kernel that amplifies rounding has outcomes that no few runs bring out: one in so many. */
#define RARE_ONE_IN 50

gboolean
fl_may_be_undefined (const FlDiagnosisState *state)
{
  return fl_is_foreign_kernel (state) && state->evidence.freedom == FL_DOUBT_NONE;
}

/* A work-item that waits for another may wait for ever on some devices. */
static gboolean
may_depend_on_order (const FlDiagnosisState *state)
{
  if (state->failure != NULL)
    return state->facts.uses_atomic_results || state->facts.has_volatiles;
  return state->facts.uses_atomic_results && (state->exact == NULL || state->explanation.is_open);
}

static gboolean
may_be_rounding (const FlDiagnosisState *state)
{
  g_autoptr (FlFrame) frame = NULL;

  if (state->readback == NULL || !state->facts.uses_floats)
    return FALSE;
  frame = fl_diagnosis_state_compare (state, state->readback);
  if (frame->cells_wrong == 0)
    return FALSE;
  return state->exact == NULL || frame->cells_wrong * RARE_ONE_IN <= state->chaotic_cells;
}

static gboolean
cpu_sides_with_suspect (const FlDiagnosisState *state)
{
  for (guint i = 0; state->readback != NULL && i < state->references->count; i++) {
    const FlCpuReference *reference = &state->references->items[i];

    if (reference->independent && reference->readback != NULL &&
        fl_outputs_compare (state->work, state->readback->values, reference->readback->values) <=
            FL_AGREE_ROUGHLY)
      return TRUE;
  }
  return FALSE;
}

FlAnswer
fl_find_open_choice (FlDiagnosisState *state, FlExperimentResult *result)
{
  FlEvidence *evidence = &result->evidence;

  evidence->unknown_call = state->facts.unknown_call;
  if (state->expected_from != NULL && cpu_sides_with_suspect (state))
    evidence->freedom = FL_DOUBT_REFERENCE_DEVICE;
  else if (evidence->unknown_call != NULL)
    evidence->freedom = FL_DOUBT_UNKNOWN_CALL;
  else if (may_depend_on_order (state))
    evidence->freedom = FL_DOUBT_ATOMICS;
  else if (may_be_rounding (state))
    evidence->freedom = FL_DOUBT_ROUNDING;
  return evidence->freedom == FL_DOUBT_NONE ? FL_ANSWER_YES : FL_ANSWER_NO;
}

gboolean
fl_leaves_group_size_open (const FlDiagnosisState *state)
{
  for (guint i = 0; i < state->work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (state->work, i);

    if (launch->local_size[0] == 0 && !launch->planted)
      return state->facts.uses_groups;
  }
  return FALSE;
}

FlAnswer
fl_vary_group_size (FlDiagnosisState *state, FlExperimentResult *result)
{
  const guint sizes[] = { 1, 32, state->device->max_group_size };

  result->evidence.freedom = FL_DOUBT_GROUP_SIZE;
  if (state->reference == NULL)
    return FL_ANSWER_UNKNOWN;
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    const FlDeviceInfo *device = state->reference->device;
    g_autoptr (FlCase) work =
        fl_case_choose_groups (state->work, CLAMP (sizes[i], 1, device->max_group_size));
    g_autoptr (GError) error = NULL;
    g_autoptr (FlReadback) readback =
        fl_diagnosis_state_run_reference (state, device, work, &error);

    if (readback == NULL)
      return fl_experiment_result_give_up (result, error);
    if (fl_outputs_compare (work, readback->values, state->reference->readback->values) >
        FL_AGREE_WITHIN_ALLOWANCE)
      return FL_ANSWER_NO;
  }
  result->evidence.freedom = FL_DOUBT_NONE;
  return FL_ANSWER_YES;
}

char *
fl_describe_varied_group_size (const FlExperimentResult *result)
{
  if (result->answer == FL_ANSWER_UNKNOWN)
    return g_strdup (_ ("No CPU reference gave a result."));
  return g_strdup (result->answer == FL_ANSWER_YES
                       ? _ ("The result stays the same.")
                       : _ ("The result depends on the work-group size."));
}
