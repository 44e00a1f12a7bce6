#include "fl-cure.h"

#include "fl-text.h"

#include <glib/gi18n.h>

typedef struct {
  guint64 cells_differing;
} Values;

FlAnswer
fl_try_cure (FlDiagnosisState *state, FlExperimentResult *result, const FlCase *variant,
             FlReadback **readback)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlReadback) cured = fl_diagnosis_state_run_suspect (state, variant, &error);

  if (cured == NULL) {
    fl_experiment_result_give_up (result, error);
    /* Only the failure that was to be cured tells anything. */
    return g_error_matches (state->failure, error->domain, error->code) ? FL_ANSWER_NO
                                                                        : FL_ANSWER_UNKNOWN;
  }
  fl_diagnosis_state_show (state, cured);
  values->cells_differing = state->picture->cells_wrong;
  if (state->evidence.result == FL_RESULT_ALLOWED)
    values->cells_differing += state->picture->cells_rounding;
  if (readback != NULL)
    *readback = g_steal_pointer (&cured);
  return values->cells_differing == 0 ? FL_ANSWER_YES : FL_ANSWER_NO;
}

char *
fl_describe_cure (const FlExperimentResult *result)
{
  const Values *values = result->values;
  g_autofree char *count = fl_format_count (values->cells_differing);

  if (result->answer == FL_ANSWER_YES)
    return g_strdup (_ ("That cures it."));
  return g_strdup_printf (ngettext ("%s cell still differs.", "%s cells still differ.",
                                    fl_plural (values->cells_differing)),
                          count);
}
