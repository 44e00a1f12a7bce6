#include "fl-burn-source.h"

#include "fl-burn-audit.h"
#include "fl-burn-map.h"
#include "fl-burn-plan.h"
#include "fl-burn-units.h"
#include "fl-clock.h"
#include "fl-sensor-monitor.h"
#include "fl-temperature-limit.h"
#include "fl-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Under a steady load this many launches are queued, so that a busy host leaves no gap. */
#define MAX_QUEUED 3

/* Shorter launches share a frame. */
#define FRAME_SECONDS 0.015

#define SENSOR_WAIT_SECONDS 5.0
#define ACTIVITY_SECONDS 0.3

/* A launch on its way through the device. */
typedef struct {
  FlBurnLaunch launch;
  FlBurnLoad load;
  FlBurnError *repeats;
  gboolean is_stale; /* It was planned before the findings were cleared. */
  guint64 ticket;
  GBytes *results;
} Queued;

typedef struct {
  FlFrameSource source;
  const FlBurn *burn;
  FlBurnReport *report;
  FlBurnAudit *audit;
  FlBurnPlanner planner;
  FlLaunch *launch;
  GQueue queue; /* Queued, oldest first. */

  guint64 frames;
  double seconds;       /* Of running, which a pause does not add to. */
  double burst_seconds; /* Of work since the last rest. */
  float full_activity;
} BurnSource;

static void
queued_free (Queued *self)
{
  g_clear_pointer (&self->results, g_bytes_unref);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Queued, queued_free)

static gboolean
submit (BurnSource *self, const FlBurnDuty *duty, GError **error)
{
  FlWorker *worker = self->source.worker;
  gsize results_bytes = self->burn->n_groups * sizeof (FlBurnResult);
  Queued *queued = g_new0 (Queued, 1);

  g_queue_push_tail (&self->queue, queued);
  queued->load = duty->load;
  queued->launch = fl_burn_planner_next (&self->planner, self->burn, self->report,
                                         duty->burst_seconds, &queued->repeats);
  fl_burn_launch_plant (&queued->launch, self->source.plant, self->burn->simulation.config.seed,
                        self->report);
  fl_burn_plan_launch (self->burn, &queued->launch, FL_BURN_RESULTS, FL_BURN_STREAM, self->launch);
  if (self->report->has_units)
    self->launch->program = FL_PROGRAM_BURN_WITH_UNITS;

  fl_worker_fill_with (worker, FL_BURN_RESULTS, results_bytes, FL_ELEMENT_UINT, 0);
  fl_worker_launch (worker, self->launch);
  queued->results = fl_worker_read (worker, FL_BURN_RESULTS, 0, results_bytes, error);
  queued->ticket = fl_worker_submit (worker);
  return queued->results != NULL;
}

/* A sensor that stops answering leaves the limit unguarded, which is a reason to stop too. */
static gboolean
check_temperature (BurnSource *self, GError **error)
{
  FlBurnReport *report = self->report;
  FlSensorReading reading = fl_sensor_monitor_get_reading (self->source.sensors);
  gboolean has_temperature = fl_temperature_limit_has_sensor (&reading);
  gboolean may_have_one = self->planner.launches == 0 || report->has_temperature;

  if (!has_temperature && may_have_one) {
    reading = fl_sensor_monitor_wait (self->source.sensors, SENSOR_WAIT_SECONDS,
                                      self->source.cancellable);
    has_temperature = fl_temperature_limit_has_sensor (&reading);
  }
  if (g_cancellable_set_error_if_cancelled (self->source.cancellable, error))
    return FALSE;
  if (report->has_temperature && !has_temperature)
    return fl_fail (error, FL_ERROR_TOO_HOT,
                    _ ("The test was stopped, since the temperature can no longer be read."));
  report->has_temperature = has_temperature;
  return fl_temperature_limit_check (report->limit_celsius, &reading, error);
}

static void
rest_after (BurnSource *self, const FlBurnDuty *duty, double busy_seconds)
{
  self->burst_seconds = duty->duty < 1 ? self->burst_seconds + busy_seconds : 0;
  /* Launches come in powers of two, so one may be only half as long as was asked. */
  if (self->burst_seconds + busy_seconds < duty->burst_seconds)
    return;
  fl_frame_source_rest (&self->source, MIN (self->burst_seconds * (1 / duty->duty - 1), 1));
  self->burst_seconds = 0;
}

/* Fills the queue to @depth, and checks its oldest launch. */
static gboolean
run_launch (BurnSource *self, const FlBurnDuty *duty, guint depth, FlFrame *frame, GError **error)
{
  gboolean runs_alone = depth == 1 && self->queue.length == 0;
  guint64 missing_before = self->report->errors_missing;
  FlBurnOutcome outcome = { 0 };
  g_autoptr (Queued) oldest = NULL;
  double busy_seconds;
  gint64 start_us;

  if (!check_temperature (self, error))
    return FALSE;
  start_us = g_get_monotonic_time ();
  while (self->queue.length < depth)
    if (!submit (self, duty, error))
      return FALSE;
  if (!fl_worker_wait (self->source.worker, ((Queued *) g_queue_peek_head (&self->queue))->ticket,
                       error))
    return FALSE;
  busy_seconds = fl_seconds_since (start_us);
  oldest = g_queue_pop_head (&self->queue);
  if (oldest->is_stale)
    return TRUE;

  outcome.launch = &oldest->launch;
  outcome.results = fl_block_data (oldest->results);
  outcome.load = oldest->load;
  outcome.sensors = fl_sensor_monitor_get_reading (self->source.sensors);
  outcome.repeats = oldest->repeats;
  if (!fl_burn_audit_check (self->audit, &outcome, frame, self->source.cancellable, error))
    return FALSE;
  fl_burn_planner_note_wait (&self->planner, &oldest->launch, busy_seconds);
  if (runs_alone && self->report->errors_missing == missing_before)
    fl_burn_planner_add_timing (&self->planner, &oldest->launch, busy_seconds);
  rest_after (self, duty, busy_seconds);
  return TRUE;
}

/* @before has the tiles as they were @seconds ago. */
static void
measure_activity (BurnSource *self, const GArray *before, double seconds)
{
  float weight = (float) (1 - exp (-seconds / ACTIVITY_SECONDS));
  float sum = 0;

  for (guint i = 0; i < before->len; i++) {
    FlBurnTile *tile = fl_burn_report_tile (self->report, i);
    guint64 results = tile->results - g_array_index (before, FlBurnTile, i).results;
    float rate = (float) results / (float) seconds;

    tile->activity += weight * (rate - tile->activity);
    sum += tile->activity;
  }
  self->full_activity = sum / (float) before->len;
}

static FlProgress
measure_progress (const BurnSource *self)
{
  FlBurnLoad load = self->burn->simulation.config.values[FL_BURN_LOAD];
  guint works = 0;
  guint works_unchecked = 0;
  FlProgress progress = { .has_rounds = TRUE,
                          .rounds = self->seconds / fl_burn_load_get_period (load) };

  for (FlBurnWork work = 0; work < FL_BURN_N_WORKS; work++) {
    if (!fl_burn_has_work (self->burn, work))
      continue;
    works++;
    works_unchecked += self->report->results_by_work[work] == 0;
  }
  progress.share_unchecked = (double) works_unchecked / works;
  if (works_unchecked > 0)
    progress.rounds = MIN (progress.rounds, 1 - progress.share_unchecked);
  return progress;
}

/* A simulator is given few frames, so its first has every kind of work. */
static gboolean
is_frame_complete (const BurnSource *self, const FlFrame *frame, double seconds)
{
  gboolean is_small = self->burn->simulation.config.values[FL_BURN_IS_SMALL];

  if (is_small && measure_progress (self).share_unchecked > 0)
    return FALSE;
  return frame->cells_checked > 0 && seconds >= FRAME_SECONDS;
}

static gboolean
advance (FlFrameSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  BurnSource *self = (BurnSource *) source;
  FlBurnLoad load = source->simulation->config.values[FL_BURN_LOAD];
  FlBurnDuty duty = fl_burn_load_get_duty (load, self->seconds);
  g_autoptr (GArray) tiles_before = g_array_copy (self->report->tiles);
  gboolean overlaps = duty.load == FL_BURN_STEADY && pace != FL_PACE_LAST &&
                      fl_burn_planner_knows_speeds (&self->planner, self->burn);
  gint64 start_us = g_get_monotonic_time ();

  frame->number = ++self->frames;
  self->report->load = duty.load;
  do {
    if (!run_launch (self, &duty, overlaps ? MAX_QUEUED : 1, frame, error))
      return FALSE;
  } while (!is_frame_complete (self, frame, fl_seconds_since (start_us)));

  self->seconds += fl_seconds_since (start_us);
  measure_activity (self, tiles_before, fl_seconds_since (start_us));
  fl_burn_map_add (frame, self->report, self->full_activity / (float) duty.duty, source->pool);
  fl_frame_set_details (frame, &fl_burn_report_type, fl_burn_report_copy (self->report));
  frame->is_cumulative = TRUE;
  frame->progress = measure_progress (self);
  return TRUE;
}

/* Launches that are under way may have another planted fault, and must not be counted. */
static void
forget_findings (FlFrameSource *source)
{
  BurnSource *self = (BurnSource *) source;

  fl_burn_report_forget (self->report);
  self->planner.records_repeated = 0;
  for (GList *link = self->queue.head; link != NULL; link = link->next)
    ((Queued *) link->data)->is_stale = TRUE;
}

static void
source_free (FlFrameSource *source)
{
  BurnSource *self = (BurnSource *) source;

  fl_frame_source_close (source);
  g_queue_clear_full (&self->queue, (GDestroyNotify) queued_free);
  g_clear_pointer (&self->audit, fl_burn_audit_free);
  fl_burn_report_free (self->report);
  fl_launch_free (self->launch);
  g_free (self);
}

static char *
describe_errors (guint64 count)
{
  g_autofree char *errors = fl_format_count (count);

  return g_strdup_printf (ngettext ("%s wrong result", "%s wrong results", fl_plural (count)),
                          errors);
}

static gboolean
set_up (BurnSource *self, GError **error)
{
  FlFrameSource *source = &self->source;
  const FlBurn *burn = (const FlBurn *) source->simulation;

  self->burn = burn;
  self->audit = fl_burn_audit_new (burn, self->report);
  self->report->works = burn->works;
  self->report->n_places = burn->n_groups;
  self->report->limit_celsius = (int) source->simulation->config.values[FL_BURN_LIMIT];

  fl_worker_allocate (source->worker, FL_BURN_RESULTS, "results",
                      burn->n_groups * sizeof (FlBurnResult));
  fl_worker_allocate (source->worker, FL_BURN_STREAM, "stream",
                      burn->n_groups * fl_burn_get_group_bytes (burn));
  if (!fl_worker_finish (source->worker, error) ||
      !fl_burn_find_units (source, self->report, error))
    return FALSE;
  fl_burn_map_lay_out (source->simulation, self->report->tiles->len);
  return TRUE;
}

FlFrameSource *
fl_burn_source_new (const FlRunOptions *options, const FlDeviceInfo *device,
                    const FlWaitOptions *wait, GError **error)
{
  static const FlErrorWords words = { N_ ("No wrong results"), describe_errors };
  BurnSource *self = g_new0 (BurnSource, 1);

  self->source.advance = advance;
  self->source.forget = forget_findings;
  self->source.free = source_free;
  self->source.first_totals.words = &words;
  self->launch = fl_launch_new ();
  self->report = g_new0 (FlBurnReport, 1);
  self->report->tiles = g_array_new (FALSE, FALSE, sizeof (FlBurnTile));

  if (!fl_frame_source_open (&self->source, options, device, wait, error) ||
      !set_up (self, error)) {
    source_free (&self->source);
    return NULL;
  }
  return &self->source;
}
