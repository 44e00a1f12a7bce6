#include "fl-case-source.h"

#include "fl-case-frame.h"
#include "fl-launch-check.h"
#include "fl-outputs.h"
#include "fl-prepare.h"
#include "fl-printed.h"

typedef struct {
  FlFrameSource source;
  FlExecutor *executor; /* NULL while the CPU runs a large case. */
  FlWaitOptions wait;
  gboolean spares_memory; /* See FlRoundingOptions. */
  FlDialect *dialect;
  FlReferenceRunner *runner;
  FlRoundingAllowance *rounding;
  const FlExpectation *exact;  /* Holds for every run of a case that feeds nothing back. */
  const FlExpectation *answer; /* That, with the allowance for the latest run. */
  FlTest *test;                /* With the next frame's contents. */
  gboolean has_reference;      /* A twin or a device, in place of the CPU. */
  gboolean checks_kernel;      /* Then the run gives the frames their report. */
  FlDissent *dissent;          /* Of the exact expectation, or NULL. */
  guint64 frames_run;
} CaseSource;

static FlTest *
add_plant (const CaseSource *self)
{
  FlTest *damaged = fl_test_copy (self->test);

  fl_case_plant (damaged->work, self->source.plant, 0, self->frames_run + 1);
  return damaged;
}

/* After a bad frame the expected values go on, so that a fault does not smear. */
static void
feed_back (CaseSource *self, const FlFrame *frame, const FlReadback *readback)
{
  FlTest *next = fl_test_copy (self->test);
  FlCase *work = next->work;
  gboolean is_bad = frame->cells_wrong > frame->cells_slight;

  for (guint i = 0; i < work->buffers->len; i++) {
    const char *fed = fl_case_buffer (work, i)->feeds;
    GBytes *state = is_bad ? self->answer->test->results[i].expected : readback->values[i];

    if (fed != NULL)
      fl_buffer_set_contents (fl_case_buffer (work, fl_case_find_buffer (work, fed)), state);
    /* What the file says is for the first frame. */
    fl_results_set (&next->results[i], NULL);
  }
  fl_test_unref (self->test);
  self->test = next;
  self->exact = NULL;
  g_clear_pointer (&self->dissent, fl_dissent_unref);
  self->answer = NULL;
  fl_rounding_allowance_begin (self->rounding, work);
}

/* Its author may say that the right result is no change, as for a failing compare-and-swap. */
static gboolean
has_stated_result (const FlTest *test)
{
  return !test->expected_is_computed && fl_test_has_expected (test);
}

static void
note_answer (const CaseSource *self, FlFrame *frame, const FlReadback *readback)
{
  const FlExpectation *answer = self->answer;
  gboolean proves_work = has_stated_result (self->test) || fl_test_expects_change (answer->test);
  FlBasis *basis = &frame->basis;

  /* A cell that nobody wrote proves no work. */
  basis->cells_unwritten = MIN (answer->cells_unwritten, frame->cells_checked);
  if (frame->cells_wrong == 0 && !proves_work)
    basis->cells_unwritten = frame->cells_checked;
  frame->cells_checked -= basis->cells_unwritten;
  basis->origin = answer->origin;
  frame->dissent = self->dissent != NULL ? fl_dissent_ref (self->dissent) : NULL;
  basis->repeats = !fl_case_feeds_back (self->test->work);

  if (fl_test_has_recorded (self->test))
    basis->recording = fl_outputs_match_recording (self->test, readback->values)
                           ? FL_RECORDING_MATCHED
                           : FL_RECORDING_DIFFERED;
}

static void
note_printed (FlFrame *frame, FlReadback *readback)
{
  frame->printed = fl_printed_format (frame->work, readback->values);
  if (frame->printed == NULL) {
    frame->printed = g_steal_pointer (&readback->printed);
    return;
  }
  /* The outputs are Faultline's own room for printed values, and the user need not fill it. */
  frame->basis.cells_unwritten = 0;
}

/* With its worker, the device gives up its copy of every buffer while the CPU has one. */
static void
close_device (CaseSource *self)
{
  g_debug ("Ending the device's worker while the CPU runs the case");
  g_clear_pointer (&self->executor, fl_executor_free);
  self->source.worker = NULL;
}

/* The checker has run already if memory is spared, and has most likely left what the device will.
 */
static gboolean
open_device (CaseSource *self, GError **error)
{
  const FlCase *work = self->test->work;
  FlCheckTask *task = self->source.check_task;
  const FlCheckReport *report = self->spares_memory ? fl_check_task_peek (task) : NULL;

  self->executor =
      fl_executor_new (self->source.device, work, FL_EXECUTOR_SUSPECT, &self->wait, error);
  if (self->executor == NULL)
    return FALSE;
  self->source.worker = fl_executor_get_worker (self->executor);
  for (guint i = 0; i < work->buffers->len && report != NULL; i++)
    fl_executor_expect (self->executor, i, report->readback->values[i]);
  return TRUE;
}

static gboolean
reopen_device (CaseSource *self, const FlReadback *readback, GError **error)
{
  if (!open_device (self, error))
    return FALSE;
  for (guint i = 0; i < self->test->work->buffers->len; i++)
    fl_executor_expect (self->executor, i, readback->values[i]);
  return TRUE;
}

static gboolean
find_exact (CaseSource *self, const FlReadback *first, GError **error)
{
  if (!self->has_reference) {
    self->exact = fl_rounding_allowance_expect_checked (self->rounding, self->test, first);
    fl_reference_runner_set_check (self->runner,
                                   fl_rounding_allowance_get_task (self->rounding, FALSE));
  }
  if (self->exact == NULL)
    self->exact = fl_reference_runner_run (self->runner, self->test, first, error);
  if (!fl_case_feeds_back (self->test->work))
    fl_reference_runner_release_workers (self->runner);
  return self->exact != NULL;
}

/* The allowance is measured on a run without the planted fault, so that it hides none of that. */
static gboolean
find_first_answer (CaseSource *self, const FlReadback *readback, GError **error)
{
  gboolean is_planted = self->source.plant != FL_PLANT_NONE;
  gboolean closes = self->spares_memory && !is_planted;
  g_autoptr (FlReadback) undamaged = NULL;

  if (is_planted) {
    undamaged = fl_executor_run (self->executor, self->test->work, error);
    if (undamaged == NULL)
      return FALSE;
  }
  if (closes)
    close_device (self);
  if (!find_exact (self, is_planted ? undamaged : readback, error))
    return FALSE;
  if (is_planted)
    fl_rounding_allowance_apply (self->rounding, self->exact, undamaged);
  self->answer = fl_rounding_allowance_apply (self->rounding, self->exact, readback);
  self->dissent = fl_dissent_find (self->answer);
  return !closes || reopen_device (self, readback, error);
}

static gboolean
find_answer (CaseSource *self, const FlReadback *readback, GError **error)
{
  if (self->exact != NULL)
    self->answer = fl_rounding_allowance_apply (self->rounding, self->exact, readback);
  else if (!find_first_answer (self, readback, error))
    return FALSE;
  return !g_cancellable_set_error_if_cancelled (self->source.cancellable, error);
}

static void
offer_check (CaseSource *self, gboolean is_wrong)
{
  FlCheckTask *task = fl_rounding_allowance_get_task (self->rounding, is_wrong);

  if (task == NULL || task == self->source.check_task)
    return;
  g_clear_pointer (&self->source.check_task, fl_check_task_unref);
  self->source.check_task = fl_check_task_ref (task);
}

static void
note_check (CaseSource *self, FlFrame *frame)
{
  gboolean is_wrong = frame->cells_wrong > 0;

  if (self->checks_kernel)
    offer_check (self, is_wrong);
  else
    fl_frame_set_report (frame, fl_rounding_allowance_get_report (self->rounding, is_wrong));
}

static gboolean
advance (FlFrameSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  CaseSource *self = (CaseSource *) source;
  g_autoptr (FlTest) launched =
      source->plant != FL_PLANT_NONE ? add_plant (self) : fl_test_ref (self->test);
  g_autoptr (FlReadback) readback = fl_executor_run (self->executor, launched->work, error);
  g_autoptr (FlTest) expecting = NULL;

  if (readback == NULL || !find_answer (self, readback, error))
    return FALSE;

  expecting = fl_test_new (launched->work);
  for (guint i = 0; i < self->test->work->buffers->len; i++)
    fl_results_set (&expecting->results[i], &self->answer->test->results[i]);
  fl_frame_compare (frame, expecting, readback, source->pool);
  note_check (self, frame);
  frame->number = ++self->frames_run;
  if (frame->cells_wrong == 0 && !fl_printed_check (launched->work, readback->values, error)) {
    frame->cells_checked = 0;
    return FALSE;
  }
  fl_frame_set_details (frame, &fl_launched_test_type, fl_test_ref (launched));
  note_answer (self, frame, readback);
  note_printed (frame, readback);
  if (fl_case_feeds_back (self->test->work))
    feed_back (self, frame, readback);
  return TRUE;
}

static void
case_source_free (FlFrameSource *source)
{
  CaseSource *self = (CaseSource *) source;

  /* The executor owns the worker. */
  g_clear_pointer (&self->executor, fl_executor_free);
  g_clear_pointer (&source->check_task, fl_check_task_unref);
  g_clear_pointer (&self->dissent, fl_dissent_unref);
  g_clear_pointer (&self->rounding, fl_rounding_allowance_free);
  g_clear_pointer (&self->runner, fl_reference_runner_free);
  g_clear_pointer (&self->dialect, fl_dialect_free);
  g_clear_pointer (&self->test, fl_test_unref);
  g_clear_pointer (&source->simulation, fl_simulation_unref);
  g_free (self);
}

static void
begin_references (CaseSource *self, const FlRunOptions *options, const FlWaitOptions *wait)
{
  const FlDeviceInfo *device = self->source.device;
  FlRoundingOptions rounding = { .devices = options->reference.devices,
                                 .suspect = device,
                                 .timing = options->check_timing,
                                 .checks_first_frame = options->check_kernel != NULL,
                                 .wait = *wait };

  self->has_reference = options->reference.twin != NULL || options->reference.device != NULL;
  self->spares_memory =
      options->check_kernel != NULL && options->check_timing == FL_CHECK_AT_ONCE &&
      fl_case_is_large (self->test->work) && !fl_case_feeds_back (self->test->work);
  rounding.spares_memory = self->spares_memory;
  self->dialect = fl_dialect_new (self->test->work, device, wait);
  self->runner = fl_reference_runner_new (&options->reference, device, self->dialect, wait);
  rounding.dialect = self->dialect;
  self->rounding = fl_rounding_allowance_new (&rounding);
  fl_rounding_allowance_begin (self->rounding, self->test->work);
  self->checks_kernel = options->check_kernel != NULL;
  if (self->checks_kernel)
    offer_check (self, FALSE);
}

static gboolean
open_case (CaseSource *self, const FlRunOptions *options, const FlWaitOptions *wait, GError **error)
{
  FlFrameSource *source = &self->source;
  FlCase *work;

  if (!fl_case_check_needs (options->draft->work, source->device, error))
    return FALSE;
  self->test = fl_draft_prepare (options->draft, source->device, wait, error);
  if (self->test == NULL)
    return FALSE;
  work = self->test->work;
  begin_references (self, options, wait);
  self->wait = *wait;
  if (!open_device (self, error))
    return FALSE;
  source->simulation = fl_case_simulation_new (options->config.workload, work, error);
  if (source->simulation == NULL || !fl_simulation_check_room (work, source->device, error))
    return FALSE;

  source->simulation->build_log = g_strdup (fl_worker_get_build_log (source->worker));
  return TRUE;
}

FlFrameSource *
fl_case_source_new (const FlRunOptions *options, const FlDeviceInfo *device,
                    const FlWaitOptions *wait, GError **error)
{
  CaseSource *self;

  g_return_val_if_fail (options->draft != NULL, NULL);

  self = g_new0 (CaseSource, 1);
  self->source = (FlFrameSource){ .device = device, .advance = advance, .free = case_source_free };
  if (open_case (self, options, wait, error))
    return &self->source;
  case_source_free (&self->source);
  return NULL;
}
