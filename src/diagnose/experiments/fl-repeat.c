#include "fl-repeat.h"

#include "fl-case-workload.h"

#include "fl-freedoms.h"
#include "fl-needs.h"
#include "fl-text.h"
#include <glib/gi18n.h>

#define MIN_RUNS 4
#define MAX_RUNS 100
#define SECONDS 1.0
#define RUNS_BETWEEN_MOVES 2

static gboolean
have_same_outputs (const FlCase *work, const FlReadback *one, const FlReadback *other)
{
  return fl_outputs_compare (work, one->values, other->values) == FL_AGREE_EXACTLY;
}

static gboolean
have_same_guards (const FlReadback *one, const FlReadback *other)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    for (guint side = 0; side < 2; side++)
      if (!fl_bytes_equal (one->guards[i][side], other->guards[i][side]))
        return FALSE;
  return TRUE;
}

/* A device makes the same choices each time, apart from the order of work-items. */
static FlResult
grade_run (FlDiagnosisState *state, const FlReadback *readback)
{
  FlResult grade =
      state->expected != NULL ? fl_diagnosis_state_grade (state, readback) : FL_RESULT_UNKNOWN;

  if (grade != FL_RESULT_WRONG || (state->readback != NULL && !state->facts.uses_atomic_results))
    return grade;
  fl_allow_for_freedom (state, readback->values);
  return state->exact != NULL ? fl_diagnosis_state_grade (state, readback) : grade;
}

/* Takes over @taken. The state keeps the first of the worst. */
static void
add_run (FlDiagnosisState *state, FlExperimentResult *result, FlReadback *taken)
{
  g_autoptr (FlReadback) readback = taken;
  FlEvidence *evidence = &result->evidence;
  FlResult grade;

  fl_taint_set_aside_all (&state->taint, readback);
  grade = grade_run (state, readback);
  if (grade == FL_RESULT_WRONG)
    result->failed_runs++;
  if (state->readback != NULL) {
    state->guards_repeat &= have_same_guards (state->readback, readback);
    evidence->repeatable &= state->guards_repeat && grade == evidence->result &&
                            have_same_outputs (state->work, state->readback, readback);
  }
  if (state->readback == NULL || grade > evidence->result) {
    g_clear_pointer (&state->readback, fl_readback_free);
    state->readback = g_steal_pointer (&readback);
    evidence->result = grade;
  }
}

static gboolean
run_many (FlDiagnosisState *state, FlExperimentResult *result, GError **error)
{
  g_autoptr (FlExecutor) executor =
      fl_executor_new (state->device, state->work, FL_EXECUTOR_SUSPECT, &state->wait, error);
  g_autoptr (GTimer) timer = g_timer_new ();

  if (executor == NULL)
    return FALSE;
  result->evidence.repeatable = TRUE;
  state->guards_repeat = TRUE;
  while (result->runs < MIN_RUNS ||
         (result->runs < MAX_RUNS && g_timer_elapsed (timer, NULL) < SECONDS)) {
    FlReadback *readback;

    if (result->runs % RUNS_BETWEEN_MOVES == 1 && !fl_executor_move (executor, state->work, error))
      return FALSE;
    result->runs++;
    readback = fl_executor_run (executor, state->work, error);
    if (readback == NULL)
      return FALSE;
    add_run (state, result, readback);
  }
  return TRUE;
}

static FlAnswer
note_failure (FlDiagnosisState *state, FlExperimentResult *result)
{
  const GError *failure = state->failure;

  result->evidence.repeatable =
      state->readback == NULL &&
      g_error_matches (state->record->error, failure->domain, failure->code);
  result->runs = MAX (result->runs, 1);
  result->failed_runs++;
  state->always_fails = result->failed_runs == result->runs;
  fl_experiment_result_give_up (result, failure);
  /* Running out of memory, say, is no wrong result. */
  if (!fl_error_is_symptom (failure)) {
    fl_diagnosis_state_note_obstacle (state, failure);
    return FL_ANSWER_UNKNOWN;
  }
  if (state->expected != NULL)
    result->evidence.result = FL_RESULT_WRONG;
  return FL_ANSWER_NO;
}

FlAnswer
fl_repeat_on_device (FlDiagnosisState *state, FlExperimentResult *result)
{
  if (!run_many (state, result, &state->failure))
    return note_failure (state, result);
  state->always_fails = result->failed_runs == result->runs;
  if (!result->evidence.repeatable && state->exact != NULL && state->facts.uses_atomic_results)
    fl_allow_for_freedom (state, state->readback->values);
  result->evidence.is_erratic = !result->evidence.repeatable && fl_is_foreign_kernel (state) &&
                                !state->facts.uses_atomic_results;

  fl_diagnosis_state_show (state, state->readback);
  if (result->failed_runs > 0 || result->evidence.is_erratic)
    return FL_ANSWER_NO;
  return state->expected == NULL || state->evidence.nothing_written ? FL_ANSWER_UNKNOWN
                                                                    : FL_ANSWER_YES;
}

static char *
describe_wrong_runs (const FlExperimentResult *result)
{
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, ngettext ("%u of %u runs is wrong.", "%u of %u runs are wrong.", result->failed_runs),
      result->failed_runs, result->runs);
  fl_text_add_sentence (text, "%s",
                        result->evidence.repeatable ? _ ("All runs gave the same result.")
                                                    : _ ("The result changes from run to run."));
  return g_string_free (text, FALSE);
}

char *
fl_describe_repeats (const FlExperimentResult *result)
{
  const FlEvidence *evidence = &result->evidence;
  const char *format;

  if (evidence->result == FL_RESULT_UNKNOWN || (evidence->is_erratic && result->failed_runs == 0))
    return g_strdup (evidence->repeatable ? _ ("All runs gave the same result.")
                                          : _ ("The result changes from run to run."));
  if (result->answer == FL_ANSWER_UNKNOWN)
    return g_strdup (_ ("No run changed an output."));
  if (result->answer == FL_ANSWER_NO)
    return describe_wrong_runs (result);
  if (evidence->result == FL_RESULT_ALLOWED)
    format = ngettext ("%u run is within permitted rounding.",
                       "All %u runs are within permitted rounding.", result->runs);
  else
    format = ngettext ("%u run gives the expected values.", "All %u runs give the expected values.",
                       result->runs);
  return g_strdup_printf (format, result->runs);
}

typedef struct {
  char *overrun_buffer; /* Its name, or NULL. */
} GuardValues;

static void
guard_values_clear (gpointer data)
{
  g_free (((GuardValues *) data)->overrun_buffer);
}

gboolean
fl_guards_may_tell (const FlDiagnosisState *state)
{
  return state->evidence.coverage < FL_COVERED_ALL || !fl_case_is_large (state->work);
}

static const FlBuffer *
find_overrun (const FlCase *work, const FlReadback *readback)
{
  for (guint i = 0; i < work->buffers->len; i++)
    for (guint side = 0; side < 2 && readback->guards[i][side] != NULL; side++) {
      g_autoptr (FlBuffer) guard = fl_guard_new (fl_case_buffer (work, i), side == 1);

      if (!fl_bytes_equal (readback->guards[i][side], guard->contents))
        return fl_case_buffer (work, i);
    }
  return NULL;
}

/* Returns FALSE also if a run fails, and then sets @error. */
static gboolean
depends_on_poison (FlExecutor *executor, const FlCase *work, GError **error)
{
  g_autoptr (FlReadback) usual = fl_executor_run (executor, work, error);
  g_autoptr (FlReadback) other = NULL;
  g_autoptr (FlReadback) again = NULL;

  if (usual != NULL)
    other = fl_executor_run_with_other_poison (executor, work, error);
  if (other != NULL)
    again = fl_executor_run_with_other_poison (executor, work, error);
  return again != NULL && have_same_outputs (work, other, again) &&
         !have_same_outputs (work, usual, other);
}

/* Returns the symptoms, and 0 also if a run fails. */
static FlCauses
vary_poison (FlDiagnosisState *state, GError **error)
{
  g_autoptr (FlExecutor) executor =
      fl_executor_new (state->device, state->work, FL_EXECUTOR_SUSPECT, &state->wait, error);
  g_autoptr (FlCase) defined = fl_case_copy (state->work);

  if (executor == NULL || !depends_on_poison (executor, state->work, error))
    return 0;
  /* With every buffer defined, poison is left only in the guards. */
  for (guint i = 0; i < defined->buffers->len; i++)
    if (fl_case_buffer (defined, i)->contents == NULL)
      fl_buffer_define (fl_case_buffer (defined, i));
  if (depends_on_poison (executor, defined, error))
    return FL_CAUSES (FL_CAUSE_OUT_OF_BOUNDS);
  return *error == NULL ? FL_CAUSES (FL_CAUSE_UNINITIALISED) : 0;
}

FlAnswer
fl_check_guards (FlDiagnosisState *state, FlExperimentResult *result)
{
  GuardValues *values =
      fl_experiment_result_new_values (result, sizeof *values, guard_values_clear);
  const FlBuffer *overrun =
      state->guards_repeat ? find_overrun (state->work, state->readback) : NULL;
  g_autoptr (GError) error = NULL;

  if (overrun != NULL) {
    values->overrun_buffer = g_strdup (overrun->name);
    result->evidence.symptoms = FL_CAUSES (FL_CAUSE_OUT_OF_BOUNDS);
  } else if (state->evidence.repeatable) {
    result->evidence.symptoms = vary_poison (state, &error);
  } else {
    return FL_ANSWER_UNKNOWN;
  }
  if (error != NULL) {
    fl_diagnosis_state_note_obstacle (state, error);
    return fl_experiment_result_give_up (result, error);
  }
  if (result->evidence.symptoms == 0)
    return FL_ANSWER_YES;
  fl_diagnosis_state_show (state, state->readback);
  return FL_ANSWER_NO;
}

char *
fl_describe_guards (const FlExperimentResult *result)
{
  const GuardValues *values = result->values;

  if (result->answer == FL_ANSWER_UNKNOWN)
    return g_strdup (_ ("The result changes from run to run."));
  if (result->answer == FL_ANSWER_YES)
    return g_strdup (
        _ ("No out-of-bounds write repeats, and the result does not depend on unwritten memory."));
  if (values->overrun_buffer != NULL)
    return g_strdup_printf (_ ("Every run writes outside “%s”, at the same places."),
                            values->overrun_buffer);
  if (result->evidence.symptoms == FL_CAUSES (FL_CAUSE_OUT_OF_BOUNDS))
    return g_strdup (_ ("The result depends on what lies outside the buffers."));
  return g_strdup (_ ("The result depends on what an unwritten buffer happens to hold."));
}
