#include "fl-freedoms.h"

#include "fl-defect-words.h"
#include "fl-freedom-cause.h"
#include "fl-needs.h"
#include "fl-outputs.h"
#include "fl-text.h"

#include <glib/gi18n.h>

static const FlCause causes[FL_N_VARIATIONS] = {
  [FL_FREEDOM_CONTRACTION] = FL_CAUSE_CONTRACTION, [FL_FREEDOM_DIVISION] = FL_CAUSE_DIVISION,
  [FL_FREEDOM_LIBRARY] = FL_CAUSE_LIBRARY,         [FL_FREEDOM_DENORMALS] = FL_CAUSE_DENORMALS,
  [FL_FREEDOM_FAST_MATH] = FL_CAUSE_FAST_MATH,     [FL_FREEDOM_ORDER] = FL_CAUSE_ORDER,
};

typedef struct {
  guint64 cells_beyond;
  FlSite site; /* Of the operation behind the difference; its line is 0 if that is not known. */
} Values;

/* The kernel's own freedom says nothing of how another kernel differs from it. */
static gboolean
differs_only_from_twin (const FlDiagnosisState *state, GBytes *const *values)
{
  const FlCpuReference *chosen = state->references != NULL ? state->references->chosen : NULL;

  return state->record->options.reference.twin != NULL && chosen != NULL &&
         fl_outputs_compare (state->work, values, chosen->readback->values) == FL_AGREE_EXACTLY;
}

static guint64
count_gross_cells (const FlDiagnosisState *state, GBytes *const *values)
{
  guint64 count = 0;

  for (guint i = 0; i < state->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (state->work, i);
    g_auto (FlDiff) diff = { 0 };

    if (buffer->use != FL_USE_OUTPUT)
      continue;
    diff = fl_output_diff (buffer, values[i], &state->expected->results[i], state->pool);
    count += diff.cells_wrong - fl_diff_count_slight (&diff);
  }
  return count;
}

static gboolean
has_freedom (FlDiagnosisState *state)
{
  if (state->freedom == NULL && state->freedom_error == NULL)
    state->freedom =
        fl_freedom_new (state->cpu_work, state->device, 0, &state->checking, &state->freedom_error);
  return state->freedom_error == NULL;
}

static gboolean
widen (FlDiagnosisState *state, GBytes *const *values)
{
  FlDifference difference = { .expected = state->exact != NULL ? state->exact : state->expected,
                              .actual = values,
                              .report = state->report };

  if (!fl_freedom_measure (state->freedom, &difference, &state->explanation, &state->freedom_error))
    return FALSE;
  if (state->exact == NULL)
    state->exact = fl_test_ref (state->expected);
  fl_test_unref (state->expected);
  state->expected = fl_freedom_permit (state->freedom, &difference);
  return TRUE;
}

void
fl_allow_for_freedom (FlDiagnosisState *state, GBytes *const *values)
{
  gboolean is_first = state->exact == NULL;
  guint64 n_gross;

  if (!fl_is_foreign_kernel (state) || state->evidence.lacks_source || state->freedom_error != NULL)
    return;
  if (!(state->facts.uses_floats || state->facts.uses_atomic_results) ||
      differs_only_from_twin (state, values))
    return;
  if (!has_freedom (state))
    return;

  n_gross = is_first ? count_gross_cells (state, values) : 0;
  if (widen (state, values) && n_gross > 0 && !state->explanation.is_explained)
    state->chaotic_cells = n_gross - MIN (count_gross_cells (state, values), n_gross);
}

gboolean
fl_has_tried_freedom (const FlDiagnosisState *state)
{
  if (state->freedom_error != NULL)
    return TRUE;
  return state->exact != NULL && state->readback != NULL &&
         (state->freedom == NULL || fl_freedom_list (state->freedom) != 0);
}

/* A run that was wrong only now and then differs from the others, which rounding never does. */
static gboolean
excuses_first_run (FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;
  g_autoptr (FlReadback) first = g_new0 (FlReadback, 1);
  g_autoptr (FlTest) widened = fl_test_ref (state->expected);
  gboolean is_excused;

  if (frame == NULL || state->record->error != NULL)
    return FALSE;
  if (frame->totals.frames_wrong < frame->totals.frames_checked && frame->totals.frames_wrong > 0 &&
      frame->basis.repeats && !state->facts.uses_atomic_results)
    return FALSE;
  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (check->is_input && check->diff.cells_wrong > 0 && state->evidence.defects == 0)
      return FALSE;
    if (!check->is_input)
      first->values[check->buffer] = g_bytes_ref (check->diff.actual);
  }
  fl_taint_set_aside_all (&state->taint, first);
  if (!fl_outputs_are_wrong (state->expected, first->values))
    return TRUE;

  is_excused = state->facts.uses_atomic_results && widen (state, first->values) &&
               !fl_outputs_are_wrong (state->expected, first->values);
  fl_test_unref (state->expected);
  state->expected = g_steal_pointer (&widened);
  return is_excused;
}

/* What the device itself has shown comes first. */
static FlVariations
list_candidates (const FlDiagnosisState *state)
{
  FlVariations all = fl_freedom_list (state->freedom);
  FlVariations incurable =
      all & ~(FL_VARIATIONS (FL_FREEDOM_CONTRACTION) | FL_VARIATIONS (FL_FREEDOM_FAST_MATH));
  FlCauses shown = state->evidence.rounding;

  for (FlVariation freedom = FL_N_FAULTS; shown != 0 && freedom < FL_N_VARIATIONS; freedom++)
    if (causes[freedom] == fl_causes_first (shown))
      return FL_VARIATIONS (freedom);
  if (!state->evidence.repeatable && (all & FL_VARIATIONS (FL_FREEDOM_ORDER)))
    return FL_VARIATIONS (FL_FREEDOM_ORDER);
  if (state->strict_fails && incurable != 0)
    return incurable;
  /* Then it is the given values that were computed otherwise. */
  return state->strict_fails && state->expected_is_given ? FL_VARIATIONS (FL_FREEDOM_ORDER) : all;
}

static void
find_operation (FlDiagnosisState *state, FlExperimentResult *result)
{
  FlDifference difference = { .expected = state->exact,
                              .actual = state->readback->values,
                              .report = state->report };
  FlVariations found =
      fl_freedom_find_cause (state->freedom, &difference, list_candidates (state), NULL);
  FlVariation freedom = g_bit_nth_lsf (found, -1);
  Values *values = result->values;
  const FlSite *site;

  if (found == 0)
    return;
  result->evidence.allowed_by = FL_CAUSES (causes[freedom]);
  site = fl_freedom_find_site (state->freedom, &difference, freedom);
  if (site == NULL)
    return;
  values->site = *site;
  result->operation_of = result->evidence.allowed_by;
}

FlAnswer
fl_weigh_freedom (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);

  if (!has_freedom (state)) {
    fl_diagnosis_state_note_full_disk (state, state->freedom_error);
    result->evidence.freedom = FL_DOUBT_ROUNDING;
    return fl_experiment_result_give_up (result, state->freedom_error);
  }
  fl_diagnosis_state_show (state, state->readback);
  values->cells_beyond = state->picture->cells_wrong;
  if (state->evidence.result == FL_RESULT_WRONG) {
    result->evidence.is_beyond_freedom = TRUE;
    result->evidence.confirmations = fl_diagnosis_state_count_confirmations (state);
    return FL_ANSWER_NO;
  }
  result->evidence.is_excused = state->evidence.was_wrong && excuses_first_run (state);
  find_operation (state, result);
  return FL_ANSWER_YES;
}

static char *
describe_site (const FlSite *site)
{
  g_autofree char *line =
      fl_format_line_number (site->line, site->in_main_source ? NULL : site->file);

  if (g_ascii_isalpha (*site->name))
    return g_strdup_printf (_ ("The difference comes mostly from %s() at line %s."), site->name,
                            line);
  if (*site->name != '\0')
    return g_strdup_printf (_ ("The difference comes mostly from “%s” at line %s."), site->name,
                            line);
  return g_strdup_printf (_ ("The difference comes mostly from line %s."), line);
}

char *
fl_describe_freedom (const FlExperimentResult *result)
{
  const Values *values = result->values;
  g_autofree char *count = fl_format_count (values->cells_beyond);

  if (result->answer == FL_ANSWER_NO)
    return g_strdup_printf (ngettext ("%s cell differs by more than that.",
                                      "%s cells differ by more than that.",
                                      fl_plural (values->cells_beyond)),
                            count);
  if (values->site.line > 0)
    return describe_site (&values->site);
  return g_strdup (_ ("No cell differs by more than that."));
}
