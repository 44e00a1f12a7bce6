#include "fl-needs.h"

static gboolean
has_found_fault (const FlEvidence *evidence)
{
  gboolean symptoms_count = evidence->symptoms != 0 && evidence->coverage < FL_COVERED_ENOUGH;

  return fl_evidence_is_settled_by_defects (evidence) || symptoms_count ||
         evidence->broken_hardware != 0 || evidence->ends_nowhere;
}

static gboolean
has_explanation (const FlEvidence *evidence)
{
  return evidence->rounding != 0 || evidence->gap != FL_GAP_NONE;
}

gboolean
fl_has_clean_case (const FlDiagnosisState *state)
{
  return state->work != NULL && !fl_evidence_is_settled_by_defects (&state->evidence);
}

gboolean
fl_is_foreign_kernel (const FlDiagnosisState *state)
{
  return !state->record->options.config.workload->has_own_reference;
}

gboolean
fl_has_no_defect (const FlDiagnosisState *state)
{
  return state->evidence.defects == 0;
}

gboolean
fl_has_device (const FlDiagnosisState *state)
{
  return !state->device->is_absent;
}

gboolean
fl_was_run_live (const FlDiagnosisState *state)
{
  return !state->record->is_recorded;
}

gboolean
fl_has_no_plant (const FlDiagnosisState *state)
{
  return state->plant == FL_PLANT_NONE;
}

gboolean
fl_has_expected_values (const FlDiagnosisState *state)
{
  return state->expected != NULL;
}

gboolean
fl_has_cpu_reference (const FlDiagnosisState *state)
{
  return state->reference != NULL;
}

gboolean
fl_has_readback (const FlDiagnosisState *state)
{
  return state->readback != NULL;
}

gboolean
fl_ran_on_device (const FlDiagnosisState *state)
{
  return state->readback != NULL && state->failure == NULL;
}

gboolean
fl_always_fails (const FlDiagnosisState *state)
{
  return state->always_fails || state->evidence.repeatable;
}

gboolean
fl_repeats_on_device (const FlDiagnosisState *state)
{
  return fl_ran_on_device (state) && state->evidence.repeatable;
}

gboolean
fl_uses_floats (const FlDiagnosisState *state)
{
  return state->facts.uses_floats;
}

gboolean
fl_differs (const FlDiagnosisState *state)
{
  return fl_has_expected_values (state) && state->evidence.result > FL_RESULT_IDENTICAL &&
         !has_found_fault (&state->evidence);
}

gboolean
fl_is_unexplained (const FlDiagnosisState *state)
{
  return fl_differs (state) && state->evidence.result == FL_RESULT_WRONG &&
         !has_explanation (&state->evidence);
}
