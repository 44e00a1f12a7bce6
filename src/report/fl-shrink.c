#include "fl-shrink.h"

#include "fl-findings.h"
#include "fl-freeze.h"
#include "fl-guess.h"
#include "fl-judge.h"
#include "fl-simulator.h"

#include <glib/gi18n.h>
#include <sys/resource.h>

/* Any less, and the picture would show no pattern. */
#define LEAST_SIDE 48
#define LEAST_GROUPS 4
#define MOST_FRAMES 20

/* The budget counts work, so that a busy machine shrinks a case as far as an idle one. */
#define MOST_ATTEMPTS 24
#define MOST_PROCESSOR_SECONDS 30

typedef struct {
  const FlRunRecord *record;
  const FlDiagnosis *diagnosis;
  GCancellable *cancellable;
  gint64 start_processor_seconds;
  guint attempts;
  FlFrame *best;
} Shrinker;

/* Of all workers that have ended; each attempt has workers of its own. */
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
  g_autoptr (FlRun) run = NULL;
  g_autoptr (GError) error = NULL;

  self->attempts++;
  options->on_slow = NULL;
  run = fl_run_new (self->record->device, options, self->cancellable, &error);
  for (guint i = 0; error == NULL && i < frames; i++) {
    g_autoptr (FlFrame) frame = fl_run_advance (run, FL_PACE_LAST, &error);

    if (frame != NULL && frame->cells_wrong > 0)
      return g_steal_pointer (&frame);
  }
  /* A hang takes a whole timeout, and need not use the processor. */
  if (g_error_matches (error, FL_ERROR, FL_ERROR_TIMEOUT))
    self->attempts = MOST_ATTEMPTS;
  return NULL;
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
shrink_scenario (Shrinker *self)
{
  const FlConfig *whole = &self->record->frame->simulation->config;
  FlPatternKind kind = read_pattern (self->record->frame);

  for (guint side = LEAST_SIDE;
       side < MAX (whole->width, whole->height) && self->best == NULL && has_budget (self);
       side *= 2) {
    FlRunOptions options = self->record->options;
    g_autoptr (FlFrame) frame = NULL;

    options.plant = self->diagnosis->plant;
    options.config.width = MIN (whole->width, side);
    options.config.height = MIN (whole->height, side);
    if ((frame = run_until_fault (self, &options, MOST_FRAMES)) != NULL &&
        read_pattern (frame) == kind)
      self->best = g_steal_pointer (&frame);
  }
}

/* Cutting a case may give it a fault that it did not have, or take away the one that it had. */
static gboolean
has_same_defects (const Shrinker *self, const FlCase *work)
{
  const FlRunRecord *record = self->record;
  FlSimulatorCheck check = { record->options.reference.devices->simulator,
                             { record->options.timeout_seconds / 2, self->cancellable },
                             TRUE };
  g_autoptr (FlDefectLog) log =
      check.simulator != NULL ? fl_simulator_check_case (&check, work) : NULL;

  if (log == NULL || log->failure != NULL)
    return FALSE;
  return log->defects->len == 0
             ? self->diagnosis->evidence.defects == 0
             : self->diagnosis->verdict.causes &
                   FL_CAUSES (((FlDefect *) g_ptr_array_index (log->defects, 0))->cause);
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

/* Takes over @taken. */
static gboolean
try_case (Shrinker *self, FlCase *taken)
{
  g_autoptr (FlCase) work = taken;
  g_autoptr (FlDraft) draft = make_draft (work);
  FlRunOptions options = { .timeout_seconds = self->record->options.timeout_seconds,
                           .draft = draft,
                           .reference.devices = self->record->options.reference.devices };
  g_autoptr (FlFrame) frame = NULL;

  if ((frame = run_until_fault (self, &options, 1)) == NULL || frame->basis.doubt != NULL ||
      is_gross (frame) != is_gross (self->record->frame) || !has_same_defects (self, work))
    return FALSE;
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
      if (!try_case (self, fl_case_copy (fewer)))
        continue;
      fl_case_unref (work);
      work = g_steal_pointer (&fewer);
    }
}

static void
drop_groups (Shrinker *self)
{
  gboolean found = FALSE, cut = TRUE;

  for (guint64 most = LEAST_GROUPS; !found && cut && has_budget (self); most *= 4) {
    g_autoptr (FlCase) work = freeze_best (self);

    cut = FALSE;
    for (guint i = 0; i < 3 * work->launches->len; i++) {
      FlLaunch *launch = fl_case_launch (work, i / 3);
      guint64 size = most * (launch->local_size[i % 3] > 0 ? launch->local_size[i % 3] : 16);

      if (i % 3 < launch->dimensions && launch->global_size[i % 3] > size && !launch->planted) {
        launch->global_size[i % 3] = size;
        cut = TRUE;
      }
    }
    found = cut && try_case (self, g_steal_pointer (&work));
  }
}

static char *
describe_size (const FlFrame *frame)
{
  guint64 items = 0;

  if (frame->given == NULL)
    return fl_config_describe (&frame->simulation->config);
  for (guint i = 0; i < frame->work->launches->len; i++)
    items += fl_launch_count_items (fl_case_launch (frame->work, i));
  return g_strdup_printf (ngettext ("%llu work-items in %u launch",
                                    "%llu work-items in %u launches", frame->work->launches->len),
                          (unsigned long long) items, frame->work->launches->len);
}

FlFrame *
fl_shrink (const FlRunRecord *record, const FlDiagnosis *diagnosis, GCancellable *cancellable,
           char **how)
{
  Shrinker self = { record, diagnosis, cancellable, get_processor_seconds () };
  const FlFrame *frame = record->frame;
  g_autofree char *before = NULL, *after = NULL;

  /* A fault that comes and goes is likelier in a large run. */
  if (frame == NULL || frame->cells_wrong == 0 || frame->memtest != NULL ||
      !(diagnosis->evidence.repeatable || diagnosis->evidence.defects != 0 ||
        diagnosis->plant != FL_PLANT_NONE))
    return NULL;
  if (frame->given == NULL) {
    shrink_scenario (&self);
  } else {
    drop_launches (&self);
    drop_groups (&self);
  }
  if (self.best != NULL)
    *how = g_strdup_printf (_ ("Shrunk from %s to %s, where it still fails."),
                            before = describe_size (frame), after = describe_size (self.best));
  return self.best;
}
