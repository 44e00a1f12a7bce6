#include "fl-shrink.h"

#include "fl-case-workload.h"
#include "fl-findings.h"
#include "fl-freeze.h"
#include "fl-run-loop.h"
#include "fl-simulator.h"
#include "fl-worker-cache.h"

#include <sys/resource.h>

/* Any less, and the picture would show no pattern. */
#define LEAST_SIDE 48
#define LEAST_GROUPS 4
#define MOST_FRAMES 20
#define USUAL_GROUP_SIDE 16

/* The budget counts work, so that a busy machine shrinks a case as far as an idle one. */
#define MOST_ATTEMPTS 24
#define MOST_PROCESSOR_SECONDS 30
#define QUICK_ATTEMPT_SECONDS 2

typedef struct {
  const FlRunRecord *record;
  const FlDiagnosis *diagnosis;
  GCancellable *cancellable;
  gint64 start_processor_seconds;
  guint attempts;
  FlWorkerCache *workers;
  FlFrame *best;
} Shrinker;

/* Of all workers that have ended. */
static gint64
get_processor_seconds (void)
{
  struct rusage usage = { 0 };

  getrusage (RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
}

static gboolean
has_budget (const Shrinker *self)
{
  return self->attempts < MOST_ATTEMPTS &&
         get_processor_seconds () - self->start_processor_seconds < MOST_PROCESSOR_SECONDS &&
         !g_cancellable_is_cancelled (self->cancellable);
}

static FlFrame *
run_until_fault (Shrinker *self, FlRunOptions *options, guint frames)
{
  FlRunLoop loop = { .frames = frames, .until_fault = TRUE, .pace = FL_PACE_LAST };
  g_autoptr (GTimer) timer = g_timer_new ();
  g_auto (FlRunResult) result = { 0 };

  self->attempts++;
  options->on_slow = NULL;
  options->worker_cache = self->workers;
  options->check_timing = FL_CHECK_NEVER;
  fl_run_to_end (self->record->device, options, &loop, self->cancellable, &result);
  g_debug ("Shrinking, attempt %u: %s", self->attempts,
           fl_status_id (fl_totals_get_status (&result.totals, result.error)));
  /* A worker's processor time counts against the budget only once it has ended. */
  if (g_timer_elapsed (timer, NULL) > QUICK_ATTEMPT_SECONDS) {
    fl_worker_cache_unref (self->workers);
    self->workers = fl_worker_cache_new ();
  }
  /* A hang takes a whole timeout, and need not use the processor. */
  if (g_error_matches (result.error, FL_ERROR, FL_ERROR_TIMEOUT))
    self->attempts = MOST_ATTEMPTS;
  return g_steal_pointer (&result.first_bad);
}

static gboolean
is_gross (const FlFrame *frame)
{
  return frame->cells_wrong > frame->cells_slight;
}

static FlPatternKind
read_pattern (const FlFrame *frame)
{
  g_autoptr (FlFindings) findings = fl_findings_new (frame);

  return findings->kind;
}

static void
reduce_size (Shrinker *self)
{
  const FlConfig *whole = &self->record->frame->simulation->config;
  FlPatternKind kind = read_pattern (self->record->frame);

  for (guint side = LEAST_SIDE; self->best == NULL && has_budget (self); side *= 2) {
    FlRunOptions options = self->record->options;
    g_autoptr (FlFrame) frame = NULL;

    options.plant = self->diagnosis->plant;
    options.config = *whole;
    if (!fl_config_limit_size (&options.config, side, side))
      return;
    frame = run_until_fault (self, &options, MOST_FRAMES);
    if (frame != NULL && read_pattern (frame) == kind)
      self->best = g_steal_pointer (&frame);
  }
}

/* Cutting a case may give it a fault that it did not have, or take away the one that it had. */
static gboolean
has_same_defects (const Shrinker *self, const FlCase *work)
{
  const FlRunOptions *options = &self->record->options;
  FlSimulatorCheck check = {
    .simulator = options->reference.devices->simulator,
    .wait = { .timeout_seconds = options->timeout_seconds / 2, .cancellable = self->cancellable },
    .for_races = TRUE,
  };
  g_autoptr (FlDefectLog) log = fl_simulator_check_case (&check, work);
  const FlDefect *first;

  if (fl_defect_log_has_failed (log))
    return FALSE;
  if (log->defects->len == 0)
    return (self->diagnosis->evidence.defects & FL_CAUSES_OF_ACCESS) == 0;
  first = g_ptr_array_index (log->defects, 0);
  return (self->diagnosis->evidence.defects & FL_CAUSES (first->cause)) != 0;
}

/* With no expected values, so that the CPU references say what it should give. */
static FlDraft *
make_draft (FlCase *work)
{
  g_autoptr (FlTest) test = fl_test_new (work);

  fl_test_drop_unused_buffers (test);
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->allowance != FL_ALLOWANCE_TOLERANCE)
      fl_case_buffer (work, i)->allowance = FL_ALLOWANCE_NONE;
  return fl_draft_new_from_test (test);
}

static gboolean
try_case (Shrinker *self, const FlCase *cut)
{
  g_autoptr (FlCase) work = fl_case_copy (cut);
  g_autoptr (FlDraft) draft = make_draft (work);
  FlRunOptions options = { .config.workload = &fl_case_workload,
                           .timeout_seconds = self->record->options.timeout_seconds,
                           .draft = draft,
                           .reference.devices = self->record->options.reference.devices };
  g_autoptr (FlFrame) frame = run_until_fault (self, &options, 1);

  if (frame == NULL || fl_basis_is_doubted (&frame->basis))
    return FALSE;
  if (is_gross (frame) != is_gross (self->record->frame) || !has_same_defects (self, work)) {
    g_debug ("Shrinking: the smaller case fails, but in another way");
    return FALSE;
  }
  g_clear_pointer (&self->best, fl_frame_unref);
  self->best = g_steal_pointer (&frame);
  return TRUE;
}

static FlCase *
freeze_best (const Shrinker *self)
{
  g_autoptr (FlTest) test = fl_frame_freeze (self->best != NULL ? self->best : self->record->frame);

  return fl_case_ref (test->work);
}

/* Halves first, then quarters and so on, from the end. */
static void
drop_launches (Shrinker *self)
{
  g_autoptr (FlCase) work = freeze_best (self);

  for (guint span = work->launches->len / 2; span > 0; span /= 2)
    for (guint end = work->launches->len;
         end >= span && span < work->launches->len && has_budget (self); end -= span) {
      g_autoptr (FlCase) fewer = fl_case_copy (work);

      g_ptr_array_remove_range (fewer->launches, end - span, span);
      if (!try_case (self, fewer))
        continue;
      fl_case_unref (work);
      work = g_steal_pointer (&fewer);
    }
}

/* Returns whether any launch became smaller. */
static gboolean
limit_groups (FlCase *work, guint64 most)
{
  gboolean is_cut = FALSE;

  for (guint i = 0; i < work->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (work, i);

    for (guint axis = 0; axis < launch->dimensions && !launch->planted; axis++) {
      guint64 side = launch->local_size[axis] > 0 ? launch->local_size[axis] : USUAL_GROUP_SIDE;

      is_cut |= launch->global_size[axis] > most * side;
      launch->global_size[axis] = MIN (launch->global_size[axis], most * side);
    }
  }
  return is_cut;
}

static void
drop_groups (Shrinker *self)
{
  for (guint64 most = LEAST_GROUPS; has_budget (self); most *= 4) {
    g_autoptr (FlCase) work = freeze_best (self);

    if (!limit_groups (work, most) || try_case (self, work))
      return;
  }
}

/* Images, samplers and structs stay whole. Sources are cut later, by fl_shrink_source(). */
static void
cut_launches (Shrinker *self)
{
  if (self->record->options.reference.devices->simulator == NULL ||
      self->diagnosis->evidence.lacks_source) {
    g_debug ("Not shrinking: Oclgrind could not check that a smaller case has the same fault");
    return;
  }
  drop_launches (self);
  drop_groups (self);
}

static char *
describe_settings (const FlFrame *frame)
{
  return fl_config_describe (&frame->simulation->config);
}

static char *
describe_launches (const FlFrame *frame)
{
  guint launches = frame->work->launches->len;
  guint64 items = 0;

  for (guint i = 0; i < launches; i++)
    items += fl_launch_count_items (fl_case_launch (frame->work, i));
  return g_strdup_printf ("%" G_GUINT64_FORMAT " work-items in %u %s", items, launches,
                          launches == 1 ? "launch" : "launches");
}

/* It is only for the report, which is in English. */
static char *
describe_cut (const Shrinker *self, char *(*describe) (const FlFrame *) )
{
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (self->best == NULL)
    return NULL;
  before = describe (self->record->frame);
  after = describe (self->best);
  return g_strdup_printf ("Shrunk from %s to %s, where it still fails.", before, after);
}

FlFrame *
fl_shrink (const FlRunRecord *record, const FlDiagnosis *diagnosis, GCancellable *cancellable,
           char **how)
{
  const FlWorkload *workload = record->options.config.workload;
  gboolean comes_back = diagnosis->evidence.repeatable || diagnosis->evidence.defects != 0 ||
                        diagnosis->plant != FL_PLANT_NONE;
  Shrinker self = { .record = record,
                    .diagnosis = diagnosis,
                    .cancellable = cancellable,
                    .start_processor_seconds = get_processor_seconds () };

  /* A fault that comes and goes is likelier in a large run. */
  if (record->frame == NULL || record->frame->cells_wrong == 0 || !comes_back) {
    g_debug ("Not shrinking: there is no wrong result that comes back");
    return NULL;
  }
  self.workers = fl_worker_cache_new ();
  if (workload->max_side > 0) {
    reduce_size (&self);
    *how = describe_cut (&self, describe_settings);
  } else if (workload->freezes_whole) {
    cut_launches (&self);
    *how = describe_cut (&self, describe_launches);
  }
  fl_worker_cache_unref (self.workers);
  return self.best;
}
