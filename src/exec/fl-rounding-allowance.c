#include "fl-rounding-allowance.h"

#include "fl-bytes.h"
#include "fl-error.h"
#include "fl-freedom.h"
#include "fl-image-variants.h"
#include "fl-outputs.h"
#include "fl-taint.h"

/* With so few, rewritten kernels gain nothing by running beside the device and the references, and
 * would add to their memory. */
#define FEW_CORES 4

struct _FlRoundingAllowance {
  FlRoundingOptions options;
  FlCheckerOptions checking; /* With a cancellable of its own. */
  gulong cancel_handler;
  FlVariations of_reference; /* Freedoms that the reference takes, and the suspect does not. */
  FlFreedom *freedom;
  gboolean cannot_measure;
  GThread *preparing;             /* While there is one, it alone uses the three above. */
  gboolean has_checked_wrong_run; /* A simulation is checked for its first wrong frame alone. */

  /* For the present contents. */
  FlCase *work; /* In the suspect's dialect. */
  FlCheckTask *task;
  FlExpectation checked;     /* What the check gave, if that has to serve. */
  const FlExpectation *base; /* What the answer was widened from. */
  FlExpectation answer;
  GBytes *first[FL_MAX_BUFFERS]; /* The outputs that the answer was widened for. */
  FlExpectation pinned;          /* Permits only those. It has no test unless they were right. */
};

FlRoundingAllowance *
fl_rounding_allowance_new (const FlRoundingOptions *options)
{
  FlRoundingAllowance *self = g_new0 (FlRoundingAllowance, 1);

  self->options = *options;
  self->checking = fl_checker_options_for (options->devices, &options->wait);
  self->checking.wait.cancellable = g_cancellable_new ();
  self->cancel_handler =
      fl_cancellable_forward (options->wait.cancellable, self->checking.wait.cancellable);
  return self;
}

static gboolean
make_freedom (FlRoundingAllowance *self, GError **error)
{
  FlClcOptions parsing = fl_checker_options_for_parser (&self->checking);
  FlKernelFacts facts;

  if (self->freedom == NULL && !self->cannot_measure) {
    facts = fl_case_find_facts (self->work, &parsing);
    if (facts.uses_floats || facts.uses_atomic_results)
      self->freedom = fl_freedom_new (self->work, self->options.suspect, self->of_reference,
                                      &self->checking, error);
    self->cannot_measure = self->freedom == NULL || fl_freedom_list (self->freedom) == 0;
  }
  return !self->cannot_measure;
}

/* A failure will come up again if the freedom is needed. */
static gpointer
prepare (gpointer data)
{
  FlRoundingAllowance *self = data;

  if (make_freedom (self, NULL) && fl_freedom_is_costly (self->freedom))
    fl_freedom_prepare (self->freedom, NULL);
  return NULL;
}

static void
finish_preparing (FlRoundingAllowance *self)
{
  if (self->preparing != NULL)
    g_thread_join (g_steal_pointer (&self->preparing));
}

static void
forget_contents (FlRoundingAllowance *self)
{
  finish_preparing (self);
  g_clear_pointer (&self->task, fl_check_task_unref);
  g_clear_pointer (&self->work, fl_case_unref);
  g_clear_pointer (&self->checked.test, fl_test_unref);
  g_clear_pointer (&self->answer.test, fl_test_unref);
  g_clear_pointer (&self->pinned.test, fl_test_unref);
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    g_clear_pointer (&self->first[i], g_bytes_unref);
}

void
fl_rounding_allowance_free (FlRoundingAllowance *self)
{
  g_cancellable_disconnect (self->options.wait.cancellable, self->cancel_handler);
  g_cancellable_cancel (self->checking.wait.cancellable);
  forget_contents (self);
  g_clear_pointer (&self->freedom, fl_freedom_free);
  g_object_unref (self->checking.wait.cancellable);
  g_free (self);
}

/* A diagnosis of a large case may need no more from the CPU than its check. */
static gboolean
saves_work (const FlRoundingAllowance *self)
{
  return self->task != NULL && self->options.timing == FL_CHECK_AT_ONCE &&
         fl_case_is_large (self->work) && !fl_case_feeds_back (self->work);
}

void
fl_rounding_allowance_begin (FlRoundingAllowance *self, const FlCase *work)
{
  gboolean is_early =
      self->options.timing == FL_CHECK_MEANWHILE || self->options.timing == FL_CHECK_AT_ONCE;
  gboolean is_first = self->work == NULL;
  gboolean takes_turns = self->options.spares_memory || g_get_num_processors () <= FEW_CORES;

  forget_contents (self);
  self->has_checked_wrong_run &= !self->options.has_many_cases;
  self->work = fl_dialect_apply (self->options.dialect, work);
  if (self->freedom != NULL)
    fl_freedom_take_contents (self->freedom, self->work);
  if (is_early && (!fl_case_feeds_back (work) || (is_first && self->options.checks_first_frame)))
    self->task = fl_check_task_start (self->work, &self->checking);
  if (saves_work (self) && takes_turns)
    fl_check_task_wait (self->task, NULL);
  if (self->task != NULL && self->options.timing == FL_CHECK_AT_ONCE && !takes_turns)
    self->preparing = g_thread_new ("freedom", prepare, self);
}

/* A clean check on another driver is a reference like any other, and the device's agreement with it
 * shows that the rewrite is sound. Images need a reference that can be rewritten again. */
static gboolean
can_serve (const FlRoundingAllowance *self, const FlCheckReport *report)
{
  if (fl_check_report_has_fault_of_access (report))
    return TRUE;
  return report->findings->len == 0 && fl_case_find_image_freedoms (self->work) == 0 &&
         !g_str_equal (report->device->platform, self->options.suspect->platform);
}

static guint64
count_unwritten (const FlCheckReport *report, const FlCase *work)
{
  guint64 count = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    gsize n_cells =
        buffer->use == FL_USE_OUTPUT && buffer->contents == NULL ? fl_buffer_cells (buffer) : 0;
    gsize cell_size = fl_buffer_cell_size (buffer);

    for (gsize cell = 0; cell < n_cells && fl_check_report_knows_writers (report, i); cell++)
      count += fl_check_report_find_writer (report, i, cell * cell_size, NULL) == 0;
  }
  return count;
}

const FlExpectation *
fl_rounding_allowance_expect_checked (FlRoundingAllowance *self, const FlTest *test,
                                      const FlReadback *suspect)
{
  const FlCheckReport *report = saves_work (self) ? fl_check_task_wait (self->task, NULL) : NULL;

  if (report == NULL || fl_test_has_expected (test) || !can_serve (self, report))
    return NULL;
  /* No diagnosis follows a plain run, so a difference is put to the other references now. */
  if (self->options.spares_memory && !fl_check_report_has_fault_of_access (report) &&
      fl_outputs_compare (self->work, suspect->values, report->readback->values) == FL_DISAGREE)
    return NULL;
  self->checked.test = fl_test_expecting (test, report->readback->values);
  self->checked.cells_unwritten = count_unwritten (report, self->work);
  self->checked.origin = (FlExpectedOrigin){
    .kind = FL_ORIGIN_CPU_REFERENCES,
    .names = { g_intern_string (fl_device_info_get_driver_name (report->device)) }
  };
  if (g_str_equal (report->device->platform, self->options.suspect->platform))
    self->checked.origin.doubt = FL_ORIGIN_SAME_DRIVER;
  return &self->checked;
}

FlCheckTask *
fl_rounding_allowance_get_task (FlRoundingAllowance *self, gboolean is_wrong)
{
  if (self->options.timing == FL_CHECK_NEVER)
    return NULL;
  if (self->task == NULL && is_wrong && !self->has_checked_wrong_run)
    self->task = fl_check_task_start (self->work, &self->checking);
  self->has_checked_wrong_run |= is_wrong;
  return self->task;
}

FlCheckReport *
fl_rounding_allowance_get_report (FlRoundingAllowance *self, gboolean is_wrong)
{
  if (fl_rounding_allowance_get_task (self, is_wrong) == NULL)
    return NULL;
  if (is_wrong || self->options.timing == FL_CHECK_AT_ONCE)
    return fl_check_task_wait (self->task, NULL);
  return fl_check_task_peek (self->task);
}

static gboolean
has_freedom (FlRoundingAllowance *self, GError **error)
{
  finish_preparing (self);
  return make_freedom (self, error);
}

/* Returns whether all is explained. */
static gboolean
measure (FlRoundingAllowance *self, const FlDifference *difference)
{
  g_autoptr (GError) error = NULL;
  FlExplanation explanation = { 0 };
  FlDifference located = *difference;

  if (has_freedom (self, &error)) {
    if (fl_freedom_is_costly (self->freedom))
      located.report = fl_rounding_allowance_get_report (self, TRUE);
    fl_freedom_measure (self->freedom, &located, &explanation, &error);
  }
  if (error != NULL) {
    g_debug ("The cells' freedom cannot be measured: %s", error->message);
    self->cannot_measure = TRUE;
  }
  return explanation.is_explained;
}

/* Oclgrind gives zeros for all of a load that lies partly outside a buffer, even if the kernel
 * ignores that part. A stray value that does matter shows as a wrong cell, by its poison. */
static gboolean
stray_reads_explain (FlRoundingAllowance *self, const FlExpectation *exact,
                     const FlReadback *dissenter)
{
  FlTaint taint = { .report = fl_rounding_allowance_get_report (self, TRUE),
                    .marks = FL_MARK_MEMORY };
  GBytes *expected[FL_MAX_BUFFERS];

  if (taint.report == NULL || taint.report->findings->len == 0 ||
      !fl_taint_can_be_followed (taint.report))
    return FALSE;
  for (guint i = 0; i < taint.report->findings->len; i++) {
    const FlFinding *finding = fl_check_report_finding (taint.report, i);

    if (finding->fault != FL_FAULT_OUTSIDE || finding->site->kind != FL_SITE_READ)
      return FALSE;
  }
  fl_test_list_expected (exact->test, expected);
  return !fl_taint_is_widespread (&taint) &&
         fl_taint_covers (&taint, self->work, dissenter->values, expected, TRUE);
}

/* Two math libraries may disagree grossly on a kernel that amplifies rounding. */
static gboolean
explains_dissent (FlRoundingAllowance *self, const FlExpectation *exact)
{
  gboolean has_dissent = FALSE;

  for (guint i = 0; i < FL_MAX_CPU_REFERENCES; i++) {
    const FlReadback *dissenter = exact->dissenters[i];
    FlDifference difference = { .expected = exact->test, .respects_tolerances = TRUE };

    if (dissenter == NULL)
      continue;
    difference.actual = dissenter->values;
    if (!stray_reads_explain (self, exact, dissenter) && !measure (self, &difference))
      return FALSE;
    has_dissent = TRUE;
  }
  return has_dissent;
}

static gboolean
depends_on_order (const FlRoundingAllowance *self)
{
  return self->freedom != NULL &&
         (fl_freedom_list (self->freedom) & FL_VARIATIONS (FL_FREEDOM_ORDER)) != 0;
}

/* A device makes the same choices each time, so a later run that differs from the first is wrong,
 * however slightly. */
static void
pin (FlRoundingAllowance *self, const FlExpectation *exact)
{
  self->pinned = self->answer;
  self->pinned.test = fl_test_copy_results (self->answer.test);
  for (guint i = 0; i < self->work->buffers->len; i++) {
    FlResults *results = &self->pinned.test->results[i];

    if (results->permitted[0] == exact->test->results[i].permitted[0])
      continue;
    fl_bytes_set (&results->permitted[0], self->first[i]);
    fl_bytes_set (&results->permitted[1], self->first[i]);
  }
}

/* Real bounds would take twice the memory of the outputs. Returns FALSE if they are needed, since
 * an output has an allowance of its own. */
static gboolean
permit_first_run_alone (FlRoundingAllowance *self, const FlExpectation *exact)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (self->first[i] != NULL && (exact->test->results[i].permitted[0] != NULL ||
                                   !fl_buffer_is_compared_exactly (fl_case_buffer (self->work, i))))
      return FALSE;
  fl_test_unref (self->answer.test);
  self->answer.test = fl_test_copy_results (exact->test);
  for (guint i = 0; i < self->work->buffers->len; i++) {
    fl_bytes_set (&self->answer.test->results[i].permitted[0], self->first[i]);
    fl_bytes_set (&self->answer.test->results[i].permitted[1], self->first[i]);
  }
  pin (self, exact);
  g_clear_pointer (&self->freedom, fl_freedom_free);
  return TRUE;
}

static void
widen (FlRoundingAllowance *self, const FlExpectation *exact, const FlReadback *suspect)
{
  FlDifference difference = { .expected = exact->test,
                              .actual = suspect->values,
                              .respects_tolerances = TRUE };
  gboolean is_explained;

  if (!fl_outputs_are_wrong (exact->test, suspect->values))
    return;
  is_explained = measure (self, &difference);
  if (self->cannot_measure)
    return;
  if (self->options.spares_memory && !depends_on_order (self))
    fl_freedom_release_worker (self->freedom);
  if (self->options.spares_memory && is_explained && !depends_on_order (self) &&
      permit_first_run_alone (self, exact))
    return;
  fl_test_unref (self->answer.test);
  self->answer.test = fl_freedom_permit (self->freedom, &difference);
  if (is_explained && !depends_on_order (self))
    pin (self, exact);
}

static gboolean
repeats_first (const FlRoundingAllowance *self, const FlReadback *suspect)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (self->first[i] != NULL &&
        !fl_memory_equal (fl_block_data (self->first[i]), fl_block_data (suspect->values[i]),
                          g_bytes_get_size (self->first[i])))
      return FALSE;
  return TRUE;
}

static void
allow_for_flushing_reference (FlRoundingAllowance *self)
{
  finish_preparing (self);
  g_clear_pointer (&self->freedom, fl_freedom_free);
  self->cannot_measure = FALSE;
  self->of_reference = FL_VARIATIONS (FL_FREEDOM_DENORMALS);
}

/* References that disagree are trusted if rounding explains that. The device is then held to one
 * that is independent of it. */
static void
choose_base (FlRoundingAllowance *self, const FlExpectation *exact)
{
  const FlExpectation *base = exact->independent != NULL ? exact->independent : exact;
  gboolean is_reconciled;

  if (base->may_be_flushed && self->options.suspect->has_denormals && self->of_reference == 0)
    allow_for_flushing_reference (self);
  is_reconciled = base->origin.doubt == FL_ORIGIN_DIVIDED && base->is_independent &&
                  explains_dissent (self, base);
  self->base = is_reconciled ? base : exact;
  self->answer = *self->base;
  fl_test_ref (self->answer.test);
  if (is_reconciled)
    self->answer.origin.doubt = FL_ORIGIN_TRUSTED;
}

static void
take_first_run (FlRoundingAllowance *self, const FlExpectation *exact, const FlReadback *suspect)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (fl_case_buffer (self->work, i)->use == FL_USE_OUTPUT)
      self->first[i] = g_bytes_ref (suspect->values[i]);
  choose_base (self, exact);
  widen (self, self->base, suspect);
  finish_preparing (self);
  if (self->freedom != NULL && !fl_case_feeds_back (self->work) && !self->options.has_many_cases)
    fl_freedom_release_worker (self->freedom);
}

/* Stated values and a second kernel are the user's own measure, and are not widened. */
static gboolean
is_of_same_kernel (const FlExpectation *exact)
{
  if (exact->origin.kind == FL_ORIGIN_FILE)
    return exact->test->expected_is_computed && exact->test->work->planted == NULL;
  return exact->origin.twin == NULL;
}

static gboolean
may_depend_on_order (FlRoundingAllowance *self)
{
  return has_freedom (self, NULL) && depends_on_order (self);
}

/* Measuring a large case would wait for its check anyway, and after a fault of access it would take
 * long to tell little. */
static gboolean
is_beyond_measuring (FlRoundingAllowance *self, const FlExpectation *exact,
                     const FlReadback *suspect)
{
  const FlCheckReport *report;

  if (self->task == NULL || !fl_case_is_large (self->work) || fl_case_feeds_back (self->work) ||
      self->options.has_many_cases || self->answer.test != NULL)
    return FALSE;
  report = fl_check_task_peek (self->task);
  if (report == NULL && (saves_work (self) || fl_outputs_are_wrong (exact->test, suspect->values)))
    report = fl_check_task_wait (self->task, NULL);
  return report != NULL && fl_check_report_has_fault_of_access (report);
}

const FlExpectation *
fl_rounding_allowance_apply (FlRoundingAllowance *self, const FlExpectation *exact,
                             const FlReadback *suspect)
{
  if (!is_of_same_kernel (exact) || is_beyond_measuring (self, exact, suspect))
    return exact;
  if (self->answer.test == NULL) {
    take_first_run (self, exact, suspect);
    return &self->answer;
  }
  if (repeats_first (self, suspect))
    return &self->answer;
  if (self->pinned.test != NULL)
    return &self->pinned;
  if (may_depend_on_order (self))
    widen (self, self->base, suspect);
  return &self->answer;
}
