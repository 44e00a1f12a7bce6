#include "fl-first-run.h"

#include "fl-variants.h"

FlAnswer
fl_read_first_run (FlDiagnosisState *state, FlExperimentResult *result)
{
  const FlFrame *frame = state->record->frame;
  /* Ignore wrong cells if the CPU references disagreed with each other. */
  gboolean had_wrong_cells =
      frame != NULL && frame->totals.cells_wrong > 0 && !fl_basis_is_doubted (&frame->basis);
  const GError *error = state->record->error;
  /* Faultline itself stops a card that is too hot. */
  gboolean has_failed = error != NULL && !g_error_matches (error, FL_ERROR, FL_ERROR_TOO_HOT);

  result->evidence.was_wrong = has_failed || had_wrong_cells || state->record->has_failed_before;
  result->evidence.lacks_device = state->device->is_absent;
  result->evidence.is_simulated = state->device->type == FL_DEVICE_SIMULATOR;
  result->evidence.lacks_source = state->work != NULL && fl_case_has_spirv (state->work);
  return result->evidence.was_wrong ? FL_ANSWER_NO : FL_ANSWER_YES;
}

FlAnswer
fl_compare_recording (FlDiagnosisState *state, FlExperimentResult *result)
{
  GBytes *expected[FL_MAX_BUFFERS];

  fl_test_list_expected (state->expected, expected);
  result->evidence.was_wrong = !fl_outputs_match_recording (state->expected, expected);
  return result->evidence.was_wrong ? FL_ANSWER_NO : FL_ANSWER_YES;
}
