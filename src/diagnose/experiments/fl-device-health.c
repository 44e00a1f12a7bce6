#include "fl-device-health.h"

#include "fl-memtest-report.h"
#include "fl-run-loop.h"
#include "fl-text.h"
#include "fl-vram-workload.h"
#include "fl-workloads.h"

#include <glib/gi18n.h>

#define SHARED_MEMORY_BYTES (128 << 20)
#define OWN_MEMORY_PERCENT 25
#define MEMORY_SECONDS 1.0
#define SCENARIO_SECONDS 0.25

/* The references have already worked a processor, so its tests get this share of the usual time. */
#define PROCESSOR_SHARE 0.2
/* When the case itself fails at random, the tests run this many times as long. */
#define RARE_FAULT_FACTOR 6
/* Of a scenario, times that factor: a busy machine runs fewer in the same time. */
#define MIN_FRAMES 4
#define ERRATIC_SCENARIOS_NEEDED 2

static const char *const scenario_ids[FL_N_HEALTH_RUNS - 1] = { "heat", "memory", "matmul" };

gboolean
fl_hardware_is_in_question (const FlDiagnosisState *state)
{
  const FlEvidence *evidence = &state->evidence;

  /* A card that has reached its temperature limit must not be worked further. */
  if (g_error_matches (state->record->error, FL_ERROR, FL_ERROR_TOO_HOT))
    return FALSE;
  /* A simulator has no hardware of its own, and would take hours. */
  if (evidence->is_simulated || evidence->lacks_device)
    return FALSE;
  if (fl_evidence_is_settled_by_defects (evidence) || evidence->broken_hardware != 0)
    return FALSE;
  return !evidence->ends_nowhere || evidence->symptoms != 0;
}

static guint
choose_length_factor (const FlDiagnosisState *state)
{
  const FlEvidence *evidence = &state->evidence;
  gboolean is_rare = evidence->result == FL_RESULT_WRONG
                         ? !evidence->repeatable
                         : evidence->was_wrong && !evidence->is_excused;

  return is_rare ? RARE_FAULT_FACTOR : 1;
}

static double
scale_seconds (const FlDiagnosisState *state, guint factor, double seconds)
{
  if (factor == 1 && state->device->type == FL_DEVICE_CPU)
    return PROCESSOR_SHARE * seconds;
  return factor * seconds;
}

static FlHealthRun *
start_test (const FlDiagnosisState *state, const FlConfig *config, const FlRunLoop *loop)
{
  FlRunOptions options = { .config = *config, .timeout_seconds = state->wait.timeout_seconds };

  /* A planted race is in the kernel; any other planted fault is in the device. */
  if (state->plant != FL_PLANT_RACE)
    options.plant = state->plant;
  return fl_health_run_start (state->device, &options, loop);
}

static const FlRunResult *
wait_for_test (FlDiagnosisState *state, FlHealthRun *test)
{
  const FlRunResult *run = fl_health_run_wait (test, state->wait.cancellable);

  fl_diagnosis_state_note_full_disk (state, run->error);
  return run;
}

static FlHealthRun *
start_memory_test (const FlDiagnosisState *state, guint factor)
{
  FlRunLoop loop = { .seconds = scale_seconds (state, factor, MEMORY_SECONDS),
                     .covers_all = TRUE,
                     .skips_warm_up = TRUE,
                     .pace = FL_PACE_STEADY };
  FlConfig config = state->record->options.config;

  if (!config.workload->tests_memory)
    fl_vram_config_init (&config, state->device->shares_host_memory ? SHARED_MEMORY_BYTES
                                                                    : -OWN_MEMORY_PERCENT);
  return start_test (state, &config, &loop);
}

static FlHealthRun *
start_scenario (const FlDiagnosisState *state, guint index, const FlRunLoop *loop)
{
  FlConfig config;

  fl_config_init (&config, fl_workload_find (scenario_ids[index], NULL));
  return start_test (state, &config, loop);
}

static FlRunLoop
plan_scenario (const FlDiagnosisState *state, guint factor)
{
  return (FlRunLoop){ .seconds = scale_seconds (state, factor, SCENARIO_SECONDS),
                      .least_frames = (guint64) factor * MIN_FRAMES,
                      .skips_warm_up = TRUE,
                      .pace = FL_PACE_STEADY };
}

gboolean
fl_can_test_health_meanwhile (const FlDiagnosisState *state)
{
  const FlFrame *frame = state->record->frame;

  if (state->device->type == FL_DEVICE_CPU || state->device->remote != NULL || frame == NULL ||
      state->record->error != NULL)
    return FALSE;
  return frame->totals.seconds < state->wait.timeout_seconds / 2 &&
         fl_case_get_size (state->work) < state->device->memory_bytes / 8;
}

FlAnswer
fl_start_health_tests (FlDiagnosisState *state, FlExperimentResult *result)
{
  FlRunLoop loop = plan_scenario (state, 1);

  state->health_runs[0] = start_memory_test (state, 1);
  for (guint i = 0; i < G_N_ELEMENTS (scenario_ids); i++)
    state->health_runs[i + 1] = start_scenario (state, i, &loop);
  return FL_ANSWER_UNKNOWN;
}

/* The one that was started early, if it is as long as is now wanted; or NULL. */
static FlHealthRun *
take_started (FlDiagnosisState *state, guint index)
{
  if (choose_length_factor (state) > 1)
    g_clear_pointer (&state->health_runs[index], fl_health_run_free);
  return g_steal_pointer (&state->health_runs[index]);
}

/* A crash or a hang in a kernel that is known to be right is a failure, not a test left out. */
static FlAnswer
grade_run (const FlRunResult *run)
{
  if (run->totals.cells_wrong > 0 || fl_error_is_symptom (run->error))
    return FL_ANSWER_NO;
  return run->error != NULL ? FL_ANSWER_UNKNOWN : FL_ANSWER_YES;
}

typedef struct {
  FlTotals totals;
  FlErrorRecord *error;
} MemoryValues;

static void
memory_values_clear (gpointer data)
{
  g_clear_pointer (&((MemoryValues *) data)->error, fl_error_record_free);
}

/* A driver that drops launches or miscompiles the test fails it wholesale. */
static gboolean
fails_like_memory (const FlFrame *frame)
{
  const FlMemtestReport *report = fl_memtest_report_of_frame (frame);
  guint64 wrong = report->wrong_words + report->words_missed;

  return wrong > 0 && wrong < frame->totals.cells_checked / 4 &&
         report->launches_lost < frame->number / 2 + 1;
}

FlAnswer
fl_test_memory (FlDiagnosisState *state, FlExperimentResult *result)
{
  MemoryValues *values =
      fl_experiment_result_new_values (result, sizeof *values, memory_values_clear);
  gboolean is_the_run_itself = state->record->options.config.workload->tests_memory;
  FlEvidence *evidence = &result->evidence;
  g_autoptr (FlHealthRun) test = take_started (state, 0);
  const FlRunResult *run;

  if (test == NULL)
    test = start_memory_test (state, choose_length_factor (state));
  run = wait_for_test (state, test);
  values->totals = run->totals;
  values->error = fl_error_record_new (run->error);

  if (run->latest != NULL) {
    fl_diagnosis_state_show_frame (state, run->latest);
    if (fails_like_memory (run->latest))
      evidence->broken_hardware = FL_CAUSES (FL_CAUSE_MEMORY);
  }
  if (run->error == NULL) {
    evidence->memory_health = run->totals.cells_wrong > 0 ? FL_HEALTH_ODD : FL_HEALTH_GOOD;
    if (is_the_run_itself)
      evidence->result = run->totals.cells_wrong > 0 ? FL_RESULT_WRONG : FL_RESULT_IDENTICAL;
  }
  return grade_run (run);
}

char *
fl_describe_memory_test (const FlExperimentResult *result)
{
  const MemoryValues *values = result->values;
  g_autoptr (GError) error = fl_error_record_to_error (values->error);

  return fl_totals_describe (&values->totals, error);
}

void
fl_list_unchecked_memory (const FlExperimentResult *result, GPtrArray *sentences)
{
  const MemoryValues *values = result->values;

  if (values->error != NULL)
    g_ptr_array_add (sentences, g_strdup (_ ("The device’s memory: its test did not finish.")));
  if (result->evidence.memory_health == FL_HEALTH_GOOD)
    g_ptr_array_add (
        sentences,
        g_strdup (_ (
            "Rare faults of the hardware: its test was brief, and covered part of the memory.")));
}

typedef struct {
  const char *title; /* Untranslated. */
  FlAnswer answer;
  gboolean is_erratic; /* A second run failed in other cells. */
  FlErrorRecord *error;
} ScenarioTest;

typedef struct {
  ScenarioTest tests[G_N_ELEMENTS (scenario_ids)];
} ScenarioValues;

static void
scenario_values_clear (gpointer data)
{
  ScenarioValues *values = data;

  for (guint i = 0; i < G_N_ELEMENTS (values->tests); i++)
    g_clear_pointer (&values->tests[i].error, fl_error_record_free);
}

/* Runs as many frames again, to see whether the same cells are wrong. */
static void
repeat_scenario (FlDiagnosisState *state, guint index, FlHealthRun *first, ScenarioTest *test)
{
  FlRunLoop loop = { .frames = wait_for_test (state, first)->totals.frames_checked,
                     .pace = FL_PACE_STEADY };
  g_autoptr (FlHealthRun) second = start_scenario (state, index, &loop);
  const FlRunResult *run = wait_for_test (state, second);

  test->error = fl_error_record_new (run->error);
  test->is_erratic =
      run->error == NULL && fl_health_run_get_hash (second) != fl_health_run_get_hash (first);
}

static void
test_scenario (FlDiagnosisState *state, guint index, ScenarioTest *test)
{
  FlRunLoop loop = plan_scenario (state, choose_length_factor (state));
  g_autoptr (FlHealthRun) first = take_started (state, index + 1);
  const FlRunResult *run;

  if (first == NULL)
    first = start_scenario (state, index, &loop);
  run = wait_for_test (state, first);
  test->title = fl_workload_find (scenario_ids[index], NULL)->title;
  test->answer = grade_run (run);
  test->error = fl_error_record_new (run->error);
  if (run->error == NULL && run->totals.cells_wrong > 0)
    repeat_scenario (state, index, first, test);

  if (run->latest != NULL && (state->picture == NULL || state->picture->cells_wrong == 0))
    fl_diagnosis_state_show_frame (state, run->latest);
}

FlAnswer
fl_test_scenarios (FlDiagnosisState *state, FlExperimentResult *result)
{
  ScenarioValues *values =
      fl_experiment_result_new_values (result, sizeof *values, scenario_values_clear);
  guint erratic = 0;
  guint failed = 0;
  guint passed = 0;

  for (guint i = 0; i < G_N_ELEMENTS (scenario_ids); i++) {
    ScenarioTest *test = &values->tests[i];

    test_scenario (state, i, test);
    erratic += test->is_erratic;
    failed += test->answer == FL_ANSWER_NO;
    passed += test->answer == FL_ANSWER_YES;
  }
  if (erratic >= ERRATIC_SCENARIOS_NEEDED)
    result->evidence.broken_hardware = FL_CAUSES (FL_CAUSE_COMPUTE);
  if (failed > 0) {
    result->evidence.compute_health = FL_HEALTH_ODD;
    return FL_ANSWER_NO;
  }
  if (passed < G_N_ELEMENTS (scenario_ids))
    return FL_ANSWER_UNKNOWN;
  result->evidence.compute_health = FL_HEALTH_GOOD;
  return FL_ANSWER_YES;
}

/* A format that takes the scenario's title. */
static const char *
describe_test (const ScenarioTest *test)
{
  if (test->error != NULL)
    return _ ("The scenario “%s” could not run.");
  if (test->answer == FL_ANSWER_YES)
    /* Translators: here and in the next two, %s is the title of a scenario. */
    return _ ("“%s” passes.");
  return test->is_erratic ? _ ("“%s” fails at random.") : _ ("“%s” fails, the same way each time.");
}

char *
fl_describe_scenario_tests (const FlExperimentResult *result)
{
  const ScenarioValues *values = result->values;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (values->tests); i++) {
    const ScenarioTest *test = &values->tests[i];

    fl_text_add_sentence (text, describe_test (test), _ (test->title));
    if (test->error != NULL) {
      g_autofree char *error = fl_error_record_describe (test->error);

      fl_text_add_sentence (text, "%s", error);
    }
  }
  return g_string_free (text, FALSE);
}
