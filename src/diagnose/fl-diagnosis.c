#include "fl-diagnosis.h"

#include "fl-diagnosis-state.h"
#include "fl-experiment-table.h"
#include "fl-guess-basis.h"

static FlDiagnosis *
diagnosis_new (void)
{
  FlDiagnosis *self = g_atomic_rc_box_new0 (FlDiagnosis);

  self->results = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_experiment_result_unref);
  self->defects = g_ptr_array_new ();
  return self;
}

FlDiagnosis *
fl_diagnosis_ref (FlDiagnosis *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diagnosis_clear (gpointer data)
{
  FlDiagnosis *self = data;

  g_clear_pointer (&self->expected, fl_test_unref);
  g_strfreev (self->guessed);
  g_ptr_array_unref (self->defects);
  g_ptr_array_unref (self->results);
}

void
fl_diagnosis_unref (FlDiagnosis *self)
{
  g_atomic_rc_box_release_full (self, diagnosis_clear);
}

gboolean
fl_diagnosis_found_fault (const FlDiagnosis *self)
{
  const FlEvidence *evidence = &self->evidence;

  if (self->verdict.kind != FL_VERDICT_INCONCLUSIVE)
    return self->verdict.kind > FL_VERDICT_ROUNDING;
  if (self->verdict.doubt == FL_DOUBT_GUESS)
    return FALSE;
  /* It may only be slow. */
  if (evidence->ends_nowhere)
    return FALSE;
  if (evidence->defects != 0 || evidence->broken_hardware != 0)
    return TRUE;
  return evidence->result == FL_RESULT_WRONG || (evidence->was_wrong && !evidence->is_excused);
}

static gboolean
has_what_it_needs (const FlExperiment *experiment, const FlDiagnosisState *state)
{
  for (guint i = 0; i < FL_MAX_NEEDS && experiment->needs[i] != NULL; i++)
    if (!experiment->needs[i](state)) {
      g_debug ("Experiment %s is left out: its need number %u is not met", experiment->id, i + 1);
      return FALSE;
    }
  return TRUE;
}

static void
run_experiment (FlDiagnosis *self, FlDiagnosisState *state, const FlExperiment *experiment,
                FlExperimentFunc on_progress, gpointer data)
{
  g_autoptr (FlExperimentResult) result = fl_experiment_result_new (experiment);

  state->result = result;
  if ((state->record->checks_only_kernel && !experiment->is_of_kernel) ||
      !has_what_it_needs (experiment, state))
    return;
  if (on_progress != NULL && fl_experiment_result_is_shown (result))
    on_progress (experiment, NULL, NULL, data);

  result->answer = experiment->run (state, result);
  g_debug ("Experiment %s: %s", experiment->id, fl_answer_ids[result->answer]);
  g_ptr_array_add (self->results, fl_experiment_result_ref (result));
  if (result->defects != NULL) {
    fl_defects_find_guesses (result->defects, state);
    g_ptr_array_extend (state->defects, result->defects, NULL, NULL);
  }
  state->evidence = fl_evidence_gather (self->results);

  if (on_progress != NULL && fl_experiment_result_is_shown (result) &&
      !g_cancellable_is_cancelled (state->wait.cancellable))
    on_progress (experiment, result, state->picture, data);
  g_clear_pointer (&state->picture, fl_frame_unref);
}

static void
conclude (FlDiagnosis *self, const FlRunRecord *record, FlSensorSummary sensors)
{
  const FlDraft *draft = record->options.draft;

  for (guint i = 0; i < self->results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (self->results, i);

    if (result->defects != NULL)
      g_ptr_array_extend (self->defects, result->defects, NULL, NULL);
    self->runs += result->runs;
    self->failed_runs += result->failed_runs;
  }
  g_ptr_array_sort (self->defects, fl_defects_compare);
  self->evidence = fl_evidence_gather (self->results);
  self->guessed = fl_draft_list_guesses (draft);
  self->evidence.guessed = fl_defects_list_guessed_causes (self->defects, draft);
  self->evidence.has_ecc_error =
      record->sensors.new_ecc_uncorrected > 0 || sensors.new_ecc_uncorrected > 0;
  self->verdict = fl_verdict_draw (&self->evidence);
  g_debug ("Verdict: %s, with causes %#x and doubt %d", fl_verdict_kinds[self->verdict.kind].id,
           self->verdict.causes, self->verdict.doubt);
}

FlDiagnosis *
fl_diagnose (const FlRunRecord *record, GCancellable *cancellable, FlExperimentFunc on_progress,
             gpointer data, GError **error)
{
  g_autoptr (FlDiagnosis) self = diagnosis_new ();
  g_auto (FlDiagnosisState) state = { 0 };
  gboolean tests_device = !record->checks_only_kernel && !record->is_routine;
  g_autoptr (FlSensorMonitor) sensors =
      tests_device ? fl_sensor_monitor_new (record->device) : NULL;

  if (!fl_diagnosis_state_init (&state, record, cancellable, error))
    return NULL;
  for (const FlExperiment *experiment = fl_experiments; experiment->id != NULL; experiment++) {
    run_experiment (self, &state, experiment, on_progress, data);
    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return NULL;
  }
  self->plant = state.plant;
  self->expected = g_steal_pointer (&state.expected);
  conclude (self, record, fl_sensor_monitor_get_summary (sensors));
  return g_steal_pointer (&self);
}

gboolean
fl_diagnosis_blames (const FlDiagnosis *self, const FlDefect *defect)
{
  return defect->weight == FL_DEFECT_COUNTS && defect->guesses == NULL &&
         (self->verdict.causes & FL_CAUSES (defect->cause));
}
