#include "fl-checkup-step.h"

#include "fl-burn-workload.h"
#include "fl-clock.h"
#include "fl-run-loop.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define MAX_BRIEF_FRAMES 480

/* However long the driver took to start, the step runs for this share of its time. */
#define LEAST_SHARE 0.5

/* Reading a frame's errors takes a while, and the record is not saved more often. */
#define SECONDS_PER_READING 2.0

typedef struct {
  FlCheckup *checkup;
  const FlCheckupStep *plan;
  FlCheckupResult *result; /* Its totals are those of the earlier runs until this one ends. */
  FlCheckupTest *test;     /* Under the check-up's lock. */
  gboolean is_brief;
  gint64 end_us;
  gint64 read_us; /* When its errors were last read; 0 before the first error. */
} Step;

static FlTotals
add_to_earlier_runs (const Step *self, const FlTotals *run)
{
  const FlTotals *earlier = &self->result->totals;
  FlTotals totals = *earlier;

  if (earlier->frames_checked == 0)
    return *run;
  fl_totals_add (&totals, run);
  totals.bytes_tested = MAX (earlier->bytes_tested, run->bytes_tested);
  totals.bytes_moved = earlier->bytes_moved + run->bytes_moved;
  return totals;
}

/* Call it under the lock. */
static void
note_totals (Step *self, const FlTotals *totals)
{
  FlCheckup *checkup = self->checkup;
  FlCheckupTest *test = self->test;
  FlSensorSummary *sensors = &checkup->record->devices[checkup->record->current_device].sensors;
  gboolean is_first_error = test->cells_wrong == 0 && totals->cells_wrong > 0;

  test->seconds = totals->seconds;
  test->cells_checked = totals->cells_checked;
  test->cells_wrong = totals->cells_wrong;
  test->bytes_tested = totals->bytes_tested;
  if (!is_first_error)
    return;
  test->status = fl_totals_get_status (totals, NULL);
  test->fault_seconds = fl_seconds_since (checkup->device_start_us);
  test->fault_sensors = fl_sensor_monitor_get_reading (checkup->monitor);
  if (fl_sensor_reading_is_empty (&sensors->first_error))
    sensors->first_error = test->fault_sensors;
}

static void
note_frame (Step *self, FlFrame *frame)
{
  FlCheckupTest *test = self->test;
  char *pattern;
  GVariant *units;
  GBytes *picture;
  FlSuspect suspect;

  fl_checkup_result_set_frame (self->result, frame);
  pattern = fl_checkup_result_describe_errors (self->result);
  units = fl_checkup_result_dup_units (self->result);
  picture = fl_checkup_result_draw (self->result);
  suspect = fl_checkup_result_get_suspect (self->result);

  g_mutex_lock (&self->checkup->lock);
  fl_text_take (&test->pattern, pattern);
  g_clear_pointer (&test->units, g_variant_unref);
  test->units = units;
  g_clear_pointer (&test->picture, g_bytes_unref);
  test->picture = picture;
  test->suspect = suspect;
  g_mutex_unlock (&self->checkup->lock);
}

/* A card that has begun to err may take the computer down next, so its errors are kept at once. */
static void
note_errors (Step *self, FlFrame *frame, const FlTotals *totals)
{
  gboolean is_first = self->read_us == 0;
  gboolean is_due = fl_seconds_since (self->read_us) >= SECONDS_PER_READING;

  if (!is_first && !is_due)
    return;
  self->read_us = g_get_monotonic_time ();
  if (is_first || frame->is_cumulative)
    note_frame (self, frame);
  g_mutex_lock (&self->checkup->lock);
  fl_text_take (&self->test->message, fl_totals_describe (totals, NULL));
  g_mutex_unlock (&self->checkup->lock);
  if (is_first)
    self->checkup->save (self->checkup->save_data);
}

static gboolean
has_time_left (const Step *self, const FlFrame *frame)
{
  if (self->is_brief || frame->progress.share_unchecked > 0)
    return TRUE;
  return g_get_monotonic_time () < self->end_us ||
         frame->totals.seconds < LEAST_SHARE * self->plan->seconds;
}

static gboolean
on_frame (FlFrame *frame, double fraction_done, gpointer data, GError **error)
{
  Step *self = data;
  FlCheckup *checkup = self->checkup;
  FlTotals totals = add_to_earlier_runs (self, &frame->totals);
  FlFrame *earlier_frame;

  g_mutex_lock (&checkup->lock);
  note_totals (self, &totals);
  earlier_frame = checkup->frame;
  checkup->frame = fl_frame_ref (frame);
  g_mutex_unlock (&checkup->lock);
  g_clear_pointer (&earlier_frame, fl_frame_unref);

  if (totals.cells_wrong > 0)
    note_errors (self, frame, &totals);
  if (!g_cancellable_is_cancelled (checkup->cancellable))
    return has_time_left (self, frame);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The run was stopped."));
  return FALSE;
}

/* A changing load tries the power supply, and a steady one makes the most heat. */
static FlBurnLoad
choose_load (const Step *self)
{
  return self->is_brief || self->plan->round % 2 == 1 ? FL_BURN_STEADY : FL_BURN_ALL_LOADS;
}

static FlRunOptions
make_options (const Step *self, const FlWorkload *workload)
{
  const FlCheckupRecord *record = self->checkup->record;
  FlRunOptions options = { .timeout_seconds = self->checkup->timeout_seconds };

  if (fl_checkup_kind_of (workload) == FL_CHECKUP_BURN)
    fl_burn_config_init (&options.config, choose_load (self), record->limit_celsius);
  else
    fl_config_init (&options.config, workload);
  /* Other values in each round try other bits. */
  options.config.seed += self->plan->round;
  if (fl_workload_takes_plant (workload, record->plant))
    options.plant = record->plant;
  return options;
}

static FlRunLoop
make_loop (Step *self)
{
  FlRunLoop loop = { .pace = FL_PACE_STEADY, .on_frame = on_frame, .data = self };

  if (self->is_brief) {
    loop.frames = MAX_BRIEF_FRAMES;
    loop.seconds = self->plan->seconds;
    loop.one_round = TRUE;
    loop.covers_all = TRUE;
  }
  return loop;
}

static FlStepEnd
classify_end (const FlRunResult *run)
{
  FlStatus status = fl_totals_get_status (&run->totals, run->error);

  if (g_error_matches (run->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return FL_STEP_CANCELLED;
  if (g_error_matches (run->error, FL_ERROR, FL_ERROR_TOO_HOT))
    return FL_STEP_TOO_HOT;
  return status == FL_STATUS_MATCH || status == FL_STATUS_ROUNDING ? FL_STEP_PASSED
                                                                   : FL_STEP_FAILED;
}

/* A run that was ended from outside proves nothing, except for the errors that it found. */
static void
conclude (Step *self, const FlRunResult *run, FlStepEnd end)
{
  gboolean was_ended = end == FL_STEP_CANCELLED || end == FL_STEP_TOO_HOT;
  const FlTotals *totals = &self->result->totals;
  FlCheckupTest *test = self->test;
  const GError *error = run->error;

  g_mutex_lock (&self->checkup->lock);
  note_totals (self, totals);
  if (!was_ended) {
    test->runs++;
    test->status = fl_totals_get_status (totals, run->error);
    test->driver_failed = fl_error_is_symptom (run->error);
  } else if (test->runs > 0) {
    error = NULL;
  }
  fl_text_take (&test->message, fl_totals_describe (totals, error));
  g_mutex_unlock (&self->checkup->lock);
}

FlStepEnd
fl_checkup_run_step (FlCheckup *checkup, const FlCheckupStep *plan)
{
  guint device = checkup->record->current_device;
  Step self = { .checkup = checkup,
                .plan = plan,
                .result = &checkup->results[device * fl_workloads_count () + plan->test],
                .test = &checkup->record->devices[device].tests[plan->test],
                .is_brief = checkup->record->seconds_planned == 0,
                .end_us = fl_time_after (checkup->step_start_us, plan->seconds) };
  FlRunOptions options = make_options (&self, fl_workloads[plan->test]);
  FlRunLoop loop = make_loop (&self);
  g_auto (FlRunResult) run = { .totals.plant = options.plant };
  FlFrame *frame;
  FlStepEnd end;

  fl_run_to_end (self.result->device, &options, &loop, checkup->cancellable, &run);
  end = classify_end (&run);
  self.result->config = options.config;
  self.result->totals = add_to_earlier_runs (&self, &run.totals);
  frame = fl_run_result_get_frame (&run);
  if (frame != NULL)
    note_frame (&self, frame);
  conclude (&self, &run, end);
  return end;
}
