#include "fl-expected-values.h"

#include "fl-host.h"
#include "fl-needs.h"
#include "fl-reference.h"

#include "fl-case-frame.h"
#include "fl-image-variants.h"
#include "fl-open-choices.h"
#include "fl-text.h"
#include <glib/gi18n.h>

/* Oclgrind's share of the timeout. A built-in kernel has its reference in C, and is seldom small
 * enough for Oclgrind. */
#define SIMULATOR_SHARE 0.5
#define SIMULATOR_SHARE_IF_BUILT_IN 0.1

typedef struct {
  FlExpectedOrigin origin;
  gboolean is_translated; /* Its failures' messages are. */
} TwinValues;

gboolean
fl_expects_twin (const FlDiagnosisState *state)
{
  return state->expected == NULL && state->record->options.reference.twin != NULL;
}

gboolean
fl_expects_reference_device (const FlDiagnosisState *state)
{
  const FlReference *reference = &state->record->options.reference;

  return state->expected == NULL && reference->twin == NULL && reference->device != NULL;
}

FlAnswer
fl_run_chosen_reference (FlDiagnosisState *state, FlExperimentResult *result)
{
  const FlReference *reference = &state->record->options.reference;
  g_autoptr (FlReferenceRunner) runner =
      fl_reference_runner_new (reference, state->device, state->dialect, &state->wait);
  g_autoptr (GError) error = NULL;
  const FlExpectation *expectation =
      fl_reference_runner_run (runner, state->test, &(FlReadback){ 0 }, &error);
  TwinValues *values = fl_experiment_result_new_values (result, sizeof *values, NULL);

  if (expectation == NULL) {
    fl_diagnosis_state_note_full_disk (state, error);
    return fl_experiment_result_give_up (result, error);
  }
  values->origin = expectation->origin;
  values->is_translated = fl_host_translates ();
  if (values->origin.doubt != FL_ORIGIN_TRUSTED)
    return FL_ANSWER_UNKNOWN;
  fl_diagnosis_state_expect (state, expectation->test);
  state->expected_is_given = reference->twin != NULL;
  state->expected_from = reference->twin == NULL ? reference->device : NULL;
  return FL_ANSWER_YES;
}

char *
fl_describe_chosen_reference (const FlExperimentResult *result)
{
  const TwinValues *values = result->values;

  if (result->answer != FL_ANSWER_YES)
    return fl_expected_origin_explain_doubt (&values->origin,
                                             !values->is_translated || fl_host_translates ());
  return fl_expected_origin_tell (&values->origin);
}

/* How one CPU reference's result stands to the expected values. */
typedef enum {
  STANDING_FAILED,
  STANDING_IS_SUSPECT, /* There are none, since no other driver gave a result. */
  STANDING_DIFFERS,
  STANDING_NEARLY_AGREES,
  STANDING_AGREES,
} Standing;

typedef struct {
  const char *driver; /* Interned. */
  Standing standing;
  FlErrorRecord *error;
} Outcome;

typedef struct {
  Outcome outcomes[FL_MAX_CPU_REFERENCES];
  guint count;
  GPtrArray *problems; /* FlErrorRecord: of drivers that offered no device, if they were missed. */
} Values;

static void
values_clear (gpointer data)
{
  Values *values = data;

  for (guint i = 0; i < values->count; i++)
    g_clear_pointer (&values->outcomes[i].error, fl_error_record_free);
  g_ptr_array_unref (values->problems);
}

gboolean
fl_wants_cpu_references (const FlDiagnosisState *state)
{
  return fl_is_foreign_kernel (state) || state->evidence.was_wrong;
}

static Standing
find_standing (const FlDiagnosisState *state, const FlCpuReference *reference)
{
  g_autoptr (FlFrame) frame = NULL;

  if (reference->readback == NULL)
    return STANDING_FAILED;
  if (state->expected == NULL)
    return STANDING_IS_SUSPECT;
  frame = fl_diagnosis_state_compare (state, reference->readback);
  if (frame->cells_wrong > frame->cells_slight)
    return STANDING_DIFFERS;
  return frame->cells_wrong > 0 ? STANDING_NEARLY_AGREES : STANDING_AGREES;
}

/* A wrong rewrite would be silent, so the checked run must give what the plain kernel does. Only
 * the same driver has the same math library. */
static gboolean
check_is_void (const FlDiagnosisState *state)
{
  const FlCheckReport *report = state->report;
  gboolean is_comparable = FALSE;

  if (report == NULL || report->findings->len > 0 || state->evidence.defects != 0 ||
      state->facts.uses_atomic_results)
    return FALSE;
  for (guint i = 0; i < state->references->count; i++) {
    const FlCpuReference *reference = &state->references->items[i];

    if (reference->readback == NULL)
      continue;
    if (fl_outputs_compare (state->work, report->readback->values, reference->readback->values) <=
        FL_AGREE_ROUGHLY)
      return FALSE;
    is_comparable |= !state->facts.uses_floats ||
                     g_str_equal (reference->device->platform, report->device->platform);
  }
  return is_comparable && !fl_leaves_group_size_open (state);
}

static gboolean
writes_nothing (const FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;
  /* A simulation that has come to rest did its work in earlier frames. */
  gboolean has_worked =
      frame != NULL && frame->totals.cells_checked > 0 && fl_case_feeds_back (state->work);

  return fl_is_foreign_kernel (state) && !has_worked && !fl_test_expects_change (state->expected);
}

static void
note_outcomes (FlDiagnosisState *state, Values *values)
{
  for (guint i = 0; i < state->references->count; i++) {
    const FlCpuReference *reference = &state->references->items[i];

    /* It was not needed. */
    if (reference->readback == NULL && reference->error == NULL)
      continue;
    values->outcomes[values->count++] = (Outcome){
      .driver = g_intern_string (fl_device_info_get_driver_name (reference->device)),
      .standing = find_standing (state, reference),
      .error = fl_error_record_new (reference->error),
    };
    fl_diagnosis_state_note_full_disk (state, reference->error);
    if (state->expected == NULL && g_error_matches (reference->error, FL_ERROR, FL_ERROR_MEMORY))
      fl_diagnosis_state_note_obstacle (state, reference->error);
  }
}

/* Each driver that is missing may be the reason why there is nothing to compare with. */
static void
note_problems (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = result->values;
  GPtrArray *problems = state->devices->problems;

  for (guint i = 0; i < problems->len; i++) {
    g_autoptr (GError) error =
        g_error_new_literal (FL_ERROR, FL_ERROR_NO_DEVICE, g_ptr_array_index (problems, i));

    g_ptr_array_add (values->problems, fl_error_record_new_global (error));
  }
  if (result->obstacle == NULL)
    result->obstacle = fl_error_record_new_global (state->devices->disk_error);
}

static gboolean
agrees_with_check (const FlDiagnosisState *state)
{
  GBytes *expected[FL_MAX_BUFFERS];

  fl_frame_list_outputs (state->record->frame, FALSE, expected);
  return state->report != NULL && fl_outputs_compare (state->work, state->report->readback->values,
                                                      expected) <= FL_AGREE_ROUGHLY;
}

/* The run has just compared a long case with the CPU, and found it right. */
static gboolean
can_take_over_run (const FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;

  if (frame == NULL || state->evidence.was_wrong || state->expected != NULL ||
      !fl_is_foreign_kernel (state))
    return FALSE;
  return fl_basis_is_from_cpu (&frame->basis) && !fl_basis_is_doubted (&frame->basis) &&
         frame->totals.cells_wrong == 0 && frame->basis.repeats && agrees_with_check (state) &&
         fl_case_find_image_freedoms (state->work) == 0 &&
         !fl_simulator_is_quick (state->work, state->facts.operations);
}

static void
take_over_run (FlDiagnosisState *state, FlExperimentResult *result)
{
  const FlFrame *frame = state->record->frame;
  Values *values = result->values;
  GBytes *expected[FL_MAX_BUFFERS];
  g_autoptr (FlTest) exact = NULL;

  fl_frame_list_outputs (frame, FALSE, expected);
  exact = fl_test_expecting (state->test, expected);
  fl_diagnosis_state_expect (state, exact);

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);
    FlResults *results = &state->expected->results[check->buffer];

    if (check->diff.permitted[0] == results->permitted[0] || check->is_input)
      continue;
    fl_bytes_set (&results->permitted[0], check->diff.permitted[0]);
    fl_bytes_set (&results->permitted[1], check->diff.permitted[1]);
    if (state->exact == NULL)
      state->exact = fl_test_ref (exact);
  }
  for (const char *const *name = frame->basis.origin.names; *name != NULL; name++)
    values->outcomes[values->count++] = (Outcome){ .driver = *name, .standing = STANDING_AGREES };
  result->evidence.confirmations = 1;
  result->evidence.nothing_written = writes_nothing (state);
}

/* The check of a trace has waited for every reference, and has kept the one that is nearest to the
 * recording. Where they disagree, that one must not give way to a quicker one with a bug. */
static void
ask_references (FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;
  gboolean is_checked = state->record->is_recorded && frame != NULL &&
                        fl_basis_is_from_cpu (&frame->basis) &&
                        !fl_basis_is_doubted (&frame->basis);
  FlReadback checked = { 0 };
  FlCpuReferences *references = state->references;

  if (is_checked)
    fl_frame_list_outputs (frame, FALSE, checked.values);
  references->wants_two = state->evidence.was_wrong;
  references->taint = state->taint;
  fl_cpu_references_run (references, state->cpu_work, is_checked ? &checked : NULL, TRUE);
  /* They go back to the cache, where later experiments find them. */
  fl_cpu_references_release_workers (references);

  if (state->expected != NULL || state->record->options.reference.twin != NULL)
    return;
  if (references->n_independent > 0)
    state->expected = fl_test_expecting (state->test, references->chosen->readback->values);
  else if (is_checked)
    state->expected = fl_test_expecting (state->test, checked.values);
}

FlAnswer
fl_run_cpu_references (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, values_clear);
  double share = fl_is_foreign_kernel (state) ? SIMULATOR_SHARE : SIMULATOR_SHARE_IF_BUILT_IN;
  const FlCpuReference *chosen;

  values->problems = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_error_record_free);
  state->references = fl_cpu_references_new (state->devices, state->device, &state->wait, share);
  if (can_take_over_run (state)) {
    take_over_run (state, result);
    return result->evidence.nothing_written ? FL_ANSWER_UNKNOWN : FL_ANSWER_YES;
  }
  ask_references (state);
  chosen = state->references->chosen;
  note_outcomes (state, values);
  if (state->expected == NULL) {
    note_problems (state, result);
    return FL_ANSWER_UNKNOWN;
  }

  state->reference = fl_cpu_references_find_quickest (state->references, state->work);
  result->evidence.confirmations = fl_diagnosis_state_count_confirmations (state);
  result->evidence.check_is_void = check_is_void (state);
  result->evidence.nothing_written = writes_nothing (state);
  if (chosen == NULL)
    return FL_ANSWER_UNKNOWN;
  fl_diagnosis_state_show (state, chosen->readback);
  if (result->evidence.nothing_written)
    return FL_ANSWER_UNKNOWN;
  return result->evidence.confirmations > 0 ? FL_ANSWER_YES : FL_ANSWER_NO;
}

/* A format that takes the driver's name. */
static const char *
describe_outcome (const Outcome *outcome, gboolean nothing_written)
{
  static const char *const formats[] = {
    [STANDING_FAILED] = N_ ("%s could not run the kernel."),
    [STANDING_IS_SUSPECT] = N_ ("%s is the driver under test."),
    [STANDING_DIFFERS] = N_ ("%s gives other values."),
    [STANDING_NEARLY_AGREES] = N_ ("%s nearly agrees."),
    [STANDING_AGREES] = N_ ("%s gives the expected values."),
  };

  if (fl_error_record_matches (outcome->error, FL_ERROR_TIMEOUT))
    return _ ("%s did not end in time.");
  if (nothing_written && outcome->standing >= STANDING_NEARLY_AGREES)
    return _ ("On %s, the kernel changes no output.");
  return _ (formats[outcome->standing]);
}

char *
fl_describe_cpu_references (const FlExperimentResult *result)
{
  const Values *values = result->values;
  GString *text = g_string_new (values->count == 0 ? _ ("No CPU reference is installed.") : NULL);

  for (guint i = 0; i < values->count; i++) {
    const Outcome *outcome = &values->outcomes[i];

    fl_text_add_sentence (text, describe_outcome (outcome, result->evidence.nothing_written),
                          outcome->driver);
  }
  return g_string_free (text, FALSE);
}

void
fl_list_missing_references (const FlExperimentResult *result, GPtrArray *sentences)
{
  const Values *values = result->values;

  if (result->evidence.check_is_void)
    g_ptr_array_add (sentences, g_strdup (_ ("The kernel’s own faults: with checks it gave another "
                                             "result than without, so they prove nothing.")));
  if (result->evidence.nothing_written)
    g_ptr_array_add (
        sentences,
        g_strdup (_ (
            "Whatever the kernel does with other arguments: with these, it changes no output.")));
  for (guint i = 0; i < values->count; i++) {
    const Outcome *outcome = &values->outcomes[i];
    g_autofree char *cause = NULL;

    if (outcome->error == NULL)
      continue;
    cause = fl_error_record_describe (outcome->error);
    g_ptr_array_add (sentences,
                     g_strdup_printf (_ ("%s gave no result. %s"), outcome->driver, cause));
  }
  for (guint i = 0; i < values->problems->len; i++)
    g_ptr_array_add (sentences, fl_error_record_describe (g_ptr_array_index (values->problems, i)));
}
