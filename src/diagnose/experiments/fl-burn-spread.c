#include "fl-burn-spread.h"

#include "fl-burn-words.h"
#include "fl-health-run.h"

#define REPEAT_SECONDS 2.0

/* A busy machine runs fewer in the same time. */
#define LEAST_FRAMES 12

/* A miscompiled barrier makes one kind of work fail at random too. */
#define ERRATIC_WORKS_NEEDED 2

typedef struct {
  FlTotals totals;
  FlBurnReport *report; /* NULL for a run that was opened from a file, and could not be repeated. */
} Values;

static void
values_clear (gpointer data)
{
  g_clear_pointer (&((Values *) data)->report, fl_burn_report_free);
}

gboolean
fl_has_burn_result (const FlDiagnosisState *state)
{
  return state->record->options.config.workload->tests_units && state->record->frame != NULL;
}

static guint
count_failing_works (const FlBurnReport *report)
{
  guint count = 0;

  for (FlBurnWork work = 0; work < FL_BURN_N_WORKS; work++)
    count += report->errors_by_work[work] > 0;
  return count;
}

static FlCauses
find_broken_hardware (const FlBurnReport *report)
{
  FlBurnSpread spread = fl_burn_report_get_spread (report);
  gboolean is_erratic =
      spread == FL_BURN_SCATTERED && count_failing_works (report) >= ERRATIC_WORKS_NEEDED;

  if (spread == FL_BURN_ONE_PLACE)
    return FL_CAUSES (FL_CAUSE_MEMORY);
  return spread == FL_BURN_ONE_UNIT || is_erratic ? FL_CAUSES (FL_CAUSE_COMPUTE) : 0;
}

/* Returns the frame of a new burn if that has more errors than @first, and otherwise @first. */
static FlFrame *
ref_fuller_frame (FlDiagnosisState *state, FlFrame *first)
{
  FlRunOptions options = { .config = first->simulation->config,
                           .plant = state->plant,
                           .timeout_seconds = state->wait.timeout_seconds };
  FlRunLoop loop = { .seconds = REPEAT_SECONDS,
                     .least_frames = LEAST_FRAMES,
                     .covers_all = TRUE,
                     .skips_warm_up = TRUE,
                     .pace = FL_PACE_STEADY };
  g_autoptr (FlHealthRun) test = fl_health_run_start (state->device, &options, &loop);
  const FlRunResult *run = fl_health_run_wait (test, state->wait.cancellable);

  fl_diagnosis_state_note_full_disk (state, run->error);
  if (run->latest != NULL && run->latest->totals.cells_wrong > first->totals.cells_wrong)
    return fl_frame_ref (run->latest);
  return fl_frame_ref (first);
}

/* A fault that took an hour of heat will not come back in seconds, so the run's own errors count.
 * The burn is repeated only if they do not settle it. */
FlAnswer
fl_weigh_burn (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, values_clear);
  g_autoptr (FlFrame) frame = fl_frame_ref (state->record->frame);
  const FlBurnReport *report = fl_burn_report_of_frame (frame);
  gboolean is_settled = report != NULL && find_broken_hardware (report) != 0;

  if (frame->totals.cells_wrong > 0 && !is_settled) {
    fl_frame_unref (frame);
    frame = ref_fuller_frame (state, state->record->frame);
    report = fl_burn_report_of_frame (frame);
  }
  values->totals = frame->totals;
  if (report != NULL) {
    values->report = fl_burn_report_copy (report);
    result->evidence.broken_hardware = find_broken_hardware (report);
  }
  fl_diagnosis_state_show_frame (state, frame);

  if (frame->totals.cells_wrong > 0) {
    result->evidence.result = FL_RESULT_WRONG;
    result->evidence.repeatable =
        report != NULL && fl_burn_report_get_spread (report) == FL_BURN_ALIKE;
    return FL_ANSWER_NO;
  }
  /* A burn that was cut short has not shown that the device is sound. */
  if (state->record->error != NULL)
    return FL_ANSWER_UNKNOWN;
  result->evidence.result = FL_RESULT_IDENTICAL;
  return FL_ANSWER_YES;
}

char *
fl_describe_burn (const FlExperimentResult *result)
{
  const Values *values = result->values;

  if (values->report == NULL || values->report->errors == 0)
    return fl_totals_describe (&values->totals, NULL);
  return fl_burn_report_read (values->report, values->totals.plant != FL_PLANT_NONE);
}
