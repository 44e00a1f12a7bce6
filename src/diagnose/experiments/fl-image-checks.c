#include "fl-image-checks.h"

#include "fl-image-allowance.h"

#include <glib/gi18n.h>

gboolean
fl_has_inexact_images (const FlDiagnosisState *state)
{
  return fl_case_find_image_freedoms (state->work) != 0;
}

/* Gives the expected values the bounds that @freedoms permit. */
static gboolean
allow (FlDiagnosisState *state, const FlTest *exact, FlImageFreedoms freedoms,
       const FlReadback *suspect, GError **error)
{
  FlImageAllowanceOptions options = { .work = state->cpu_work,
                                      .references = state->references,
                                      .freedoms = freedoms,
                                      .wait = state->wait,
                                      .suspect = suspect };
  FlTest *bounded;

  if (state->reference == NULL)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("No CPU reference gave a result."));
  bounded = fl_image_allowance_add (exact, &options, error);
  if (bounded == NULL)
    return FALSE;
  fl_test_unref (state->expected);
  state->expected = bounded;
  return TRUE;
}

/* Returns the least freedom that covers @suspect, as a cause; or 0 if none does, or on failure. */
static FlCauses
allow_least (FlDiagnosisState *state, const FlReadback *suspect, GError **error)
{
  g_autoptr (FlTest) exact = fl_test_ref (state->expected);
  FlImageFreedoms freedoms = fl_case_find_image_freedoms (state->work);

  if (freedoms & FL_IMAGE_FREEDOM_CONVERSION) {
    if (!allow (state, exact, FL_IMAGE_FREEDOM_CONVERSION, suspect, error))
      return 0;
    if (!fl_image_allowance_is_needed (state->expected, suspect))
      return FL_CAUSES (FL_CAUSE_IMAGE_CONVERSION);
  }
  if (freedoms & FL_IMAGE_FREEDOM_FILTERING) {
    if (!allow (state, exact, freedoms, suspect, error))
      return 0;
    if (!fl_image_allowance_is_needed (state->expected, suspect))
      return FL_CAUSES (FL_CAUSE_FILTERING);
  }
  return 0;
}

static gboolean
filtering_may_explain (const FlDiagnosisState *state, const FlReadback *suspect)
{
  GBytes *expected[FL_MAX_BUFFERS];

  fl_test_list_expected (state->expected, expected);
  return (fl_case_find_image_freedoms (state->work) & FL_IMAGE_FREEDOM_FILTERING) != 0 &&
         fl_diagnosis_state_is_within_image_error (state, expected, suspect->values);
}

FlAnswer
fl_weigh_image_precision (FlDiagnosisState *state, FlExperimentResult *result)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlReadback) suspect = fl_diagnosis_state_run_suspect (state, state->work, &error);
  FlEvidence *evidence = &result->evidence;

  if (suspect == NULL)
    return fl_experiment_result_give_up (result, error);
  if (!fl_image_allowance_is_needed (state->expected, suspect))
    return FL_ANSWER_YES;

  evidence->allowed_by = allow_least (state, suspect, &error);
  fl_diagnosis_state_show (state, suspect);
  if (error != NULL) {
    state->images_may_explain = TRUE;
    evidence->freedom = FL_DOUBT_IMAGE_PRECISION;
    return fl_experiment_result_give_up (result, error);
  }
  /* CPU references that filter differently agree only within the allowance. */
  evidence->confirmations = fl_diagnosis_state_count_confirmations (state);
  if (evidence->allowed_by != 0)
    return FL_ANSWER_YES;
  if (!filtering_may_explain (state, suspect))
    return FL_ANSWER_NO;
  state->images_may_explain = TRUE;
  evidence->freedom = FL_DOUBT_FILTERING;
  return FL_ANSWER_UNKNOWN;
}

char *
fl_describe_image_precision (const FlExperimentResult *result)
{
  if (result->answer == FL_ANSWER_NO)
    return g_strdup (_ ("The difference is more than filtering and conversion can make."));
  if (result->answer == FL_ANSWER_UNKNOWN)
    return g_strdup (_ ("The difference is small, but more than linear filtering usually makes."));
  if (result->evidence.allowed_by == FL_CAUSES (FL_CAUSE_FILTERING))
    return g_strdup (_ ("The difference is within what linear filtering can make."));
  if (result->evidence.allowed_by != 0)
    return g_strdup (_ ("The difference is within the permitted error of converting pixels."));
  return g_strdup (_ ("The result needs no further allowance."));
}
