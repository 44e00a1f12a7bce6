#include "fl-launch-checker.h"

#include "fl-case-workload.h"
#include "fl-rounding-allowance.h"
#include "fl-trace-words.h"
#include "fl-unset-values.h"

#include <glib/gi18n.h>

struct _FlLaunchChecker {
  FlTraceCases *cases;
  FlPool *pool;

  /* For the latest kernel. */
  const FlTraceKernel *kernel;
  FlDeviceInfo *device;
  FlDialect *dialect;

  /* For the latest shape of its launches. */
  FlCase *outline;
  FlReferenceRunner *runner;
  FlRoundingAllowance *rounding;
};

void
fl_launch_result_clear (FlLaunchResult *self)
{
  g_clear_pointer (&self->message, g_free);
}

gboolean
fl_launch_result_is_bad (const FlLaunchResult *self)
{
  return self->status == FL_STATUS_MISMATCH || self->status == FL_STATUS_DIFFERS ||
         self->status == FL_STATUS_CRASH || self->status == FL_STATUS_TIMEOUT;
}

FlLaunchChecker *
fl_launch_checker_new (FlTraceCases *cases)
{
  FlLaunchChecker *self = g_new0 (FlLaunchChecker, 1);

  self->cases = cases;
  self->pool = fl_pool_new ();
  return self;
}

static void
forget_shape (FlLaunchChecker *self)
{
  g_clear_pointer (&self->rounding, fl_rounding_allowance_free);
  g_clear_pointer (&self->runner, fl_reference_runner_free);
  g_clear_pointer (&self->outline, fl_case_unref);
}

void
fl_launch_checker_free (FlLaunchChecker *self)
{
  forget_shape (self);
  g_clear_pointer (&self->dialect, fl_dialect_free);
  fl_pool_close (self->pool);
  g_free (self);
}

static void
prepare (FlLaunchChecker *self, const FlTraceLaunch *launch, const FlCase *work)
{
  const FlWaitOptions *wait = fl_trace_cases_get_wait (self->cases);
  FlDeviceInfo *device = fl_trace_cases_get_device (self->cases, launch);
  FlReference reference = { .devices = fl_trace_cases_get_devices (self->cases),
                            .n_cases = launch->kernel->n_launches };
  FlRoundingOptions rounding = { .devices = reference.devices,
                                 .suspect = device,
                                 .timing = FL_CHECK_IF_WRONG,
                                 .has_many_cases = TRUE,
                                 .wait = *wait };

  if (self->kernel != launch->kernel || self->device != device) {
    forget_shape (self);
    g_clear_pointer (&self->dialect, fl_dialect_free);
    self->kernel = launch->kernel;
    self->device = device;
    self->dialect = fl_dialect_new (work, device, wait);
  }
  if (self->outline != NULL && fl_case_has_same_shape (self->outline, work))
    return;
  forget_shape (self);
  /* A pool keeps a block of each size that it has seen. */
  fl_pool_close (self->pool);
  self->pool = fl_pool_new ();
  self->outline = fl_case_copy (work);
  self->runner = fl_reference_runner_new (&reference, device, self->dialect, wait);
  rounding.dialect = self->dialect;
  self->rounding = fl_rounding_allowance_new (&rounding);
}

static FlReadback *
make_readback (const FlTest *test)
{
  FlReadback *readback = g_new0 (FlReadback, 1);

  for (guint i = 0; i < test->work->buffers->len; i++) {
    GBytes *recorded = test->results[i].recorded;

    readback->values[i] =
        g_bytes_ref (recorded != NULL ? recorded : fl_case_buffer (test->work, i)->contents);
  }
  return readback;
}

static FlFrame *
make_frame (FlLaunchChecker *self, const FlExpectation *exact, const FlReadback *recorded)
{
  const FlExpectation *answer;
  FlFrame *frame;

  fl_rounding_allowance_begin (self->rounding, exact->test->work);
  answer = fl_rounding_allowance_apply (self->rounding, exact, recorded);
  frame = fl_case_frame_new (answer->test, recorded, self->device, self->pool);
  frame->basis = (FlBasis){ .origin = answer->origin, .repeats = TRUE };
  return frame;
}

static gboolean
is_convicted (const FlLaunchChecker *self, const FlFrame *frame)
{
  for (guint i = 0; i < frame->checks->len; i++)
    if (fl_reference_runner_convicts (self->runner, fl_frame_check (frame, i)->buffer,
                                      &fl_frame_check (frame, i)->diff))
      return TRUE;
  return FALSE;
}

/* One reference can clear a launch. It takes them all to convict one, since each has its bugs. */
static FlFrame *
ask_references (FlLaunchChecker *self, const FlTest *test, const FlReadback *recorded,
                const FlExpectation **exact, GError **error)
{
  g_autoptr (FlFrame) frame = NULL;
  g_autoptr (FlTest) first = NULL;

  *exact = fl_reference_runner_run (self->runner, test, recorded, error);
  if (*exact == NULL)
    return NULL;
  frame = make_frame (self, *exact, recorded);
  if (frame->cells_wrong == 0 && !fl_basis_is_doubted (&frame->basis))
    return g_steal_pointer (&frame);

  first = fl_test_ref ((*exact)->test);
  *exact = fl_reference_runner_try_again (self->runner, test, recorded, error);
  if (*exact == NULL)
    return NULL;
  if (frame->cells_wrong > 0 && fl_test_expects_same (first, (*exact)->test)) {
    frame->basis.origin = (*exact)->origin;
    return g_steal_pointer (&frame);
  }
  return make_frame (self, *exact, recorded);
}

/* What the launch does not write is not its doing, if another command was at work meanwhile. */
static void
undo_changes_of_others (FlReadback *recorded, const FlTest *expected)
{
  for (guint i = 0; i < expected->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (expected->work, i);
    gsize size_bytes = fl_buffer_size (buffer), step = fl_element_size (buffer->element);
    const guint8 *before = fl_block_data (buffer->contents);
    const guint8 *after;
    guint8 *own;

    if (expected->results[i].expected == NULL)
      continue;
    after = fl_block_data (expected->results[i].expected);
    own = g_memdup2 (fl_block_data (recorded->values[i]), size_bytes);
    for (gsize at = 0; at < size_bytes; at += step)
      if (memcmp (before + at, after + at, step) == 0)
        memcpy (own + at, before + at, step);
    g_bytes_unref (recorded->values[i]);
    recorded->values[i] = g_bytes_new_take (own, size_bytes);
  }
}

/* This changes @recorded. */
static gboolean
only_unset_values_differ (FlLaunchChecker *self, const FlFrame *frame, const FlExpectation *exact,
                          FlReadback *recorded)
{
  g_autoptr (FlCase) work = fl_dialect_apply (self->dialect, exact->test->work);
  g_autoptr (FlFrame) rest = NULL;
  GBytes *expected[FL_MAX_BUFFERS];

  fl_test_list_expected (exact->test, expected);
  if (!fl_unset_values_set_aside (frame->report, work, expected,
                                  fl_trace_cases_get_wait (self->cases), recorded))
    return FALSE;
  rest = make_frame (self, exact, recorded);
  return rest->cells_wrong == 0;
}

static FlFrame *
compare (FlLaunchChecker *self, const FlTraceLaunch *launch, FlTest *test, FlLaunchResult *result,
         GError **error)
{
  g_autoptr (FlReadback) recorded = make_readback (test);
  const FlExpectation *exact;
  FlFrame *frame = ask_references (self, test, recorded, &exact, error);

  if (frame == NULL)
    return NULL;
  if (frame->cells_wrong > 0 &&
      fl_trace_launch_is_disturbed (fl_trace_cases_get_trace (self->cases), launch)) {
    undo_changes_of_others (recorded, exact->test);
    fl_frame_unref (frame);
    frame = make_frame (self, exact, recorded);
  }
  if (frame->cells_wrong > 0) {
    fl_frame_set_report (frame, fl_rounding_allowance_get_report (self->rounding, TRUE));
    if (!is_convicted (self, frame))
      frame->basis.origin.doubt = FL_ORIGIN_DIVIDED;
    if (only_unset_values_differ (self, frame, exact, recorded))
      result->message =
          g_strdup (_ ("The launch differs from the CPU only in values that come from "
                       "variables which the kernel never sets."));
  }
  fl_frame_set_details (frame, &fl_launched_test_type, fl_test_ref (test));
  fl_frame_total_alone (frame);
  result->has_changed = fl_test_expects_change (exact->test);
  return frame;
}

static void
conclude (FlLaunchResult *result, FlStatus status, char *message)
{
  result->status = status;
  fl_text_take (&result->message, message);
}

static gboolean
has_hung (const FlTrace *trace, const FlTraceLaunch *launch)
{
  for (guint i = 0; i < trace->remarks->len; i++) {
    const FlTraceRemark *remark = g_ptr_array_index (trace->remarks, i);

    if (remark->kind == FL_REMARK_STILL_RUNNING && remark->command == &launch->command)
      return TRUE;
  }
  return FALSE;
}

/* Returns whether the trace alone settles it. */
static gboolean
grade_ending (const FlTrace *trace, const FlTraceLaunch *launch, FlLaunchResult *result)
{
  if (launch->refusal != 0)
    conclude (result, FL_STATUS_ERROR, fl_trace_launch_explain_ending (launch));
  else if (fl_trace_launch_get_omission_id (launch) != NULL)
    conclude (result, FL_STATUS_UNVERIFIED, fl_trace_launch_explain_omission (launch));
  else if (launch->failure != 0)
    conclude (result, FL_STATUS_CRASH, fl_trace_launch_explain_ending (launch));
  else if (launch->outputs_id == 0)
    conclude (result, has_hung (trace, launch) ? FL_STATUS_TIMEOUT : FL_STATUS_UNVERIFIED,
              fl_trace_launch_explain_ending (launch));
  return result->message != NULL;
}

static gboolean
has_other_spirv_driver (const FlDeviceList *devices, const FlDeviceInfo *suspect)
{
  for (guint i = 0; i < devices->devices->len; i++) {
    const FlDeviceInfo *device = g_ptr_array_index (devices->devices, i);

    if (device->takes_spirv && device->type == FL_DEVICE_CPU &&
        !g_str_equal (device->platform, suspect->platform))
      return TRUE;
  }
  return FALSE;
}

static gboolean
check_can_be_compared (FlLaunchChecker *self, const FlTraceLaunch *launch, const FlCase *work,
                       GError **error)
{
  if (work->refusal != NULL)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", work->refusal);
  if (work->buffers->len == 0)
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("The launch has no buffer or image, so there is nothing to compare."));
  if (fl_case_program (work, 0)->spirv != NULL &&
      !has_other_spirv_driver (fl_trace_cases_get_devices (self->cases), launch->device))
    return fl_fail (
        error, FL_ERROR_UNSUPPORTED,
        _ ("The kernel is SPIR-V, and no other driver for the CPU takes that. Install PoCL 6 or "
           "later, built with SPIR-V, or Intel’s OpenCL runtime for the CPU."));
  return TRUE;
}

static char *
describe_wrong_cells (const FlFrame *frame, FlStatus status)
{
  g_autofree char *wrong = fl_format_count (frame->cells_wrong);
  g_autofree char *all = fl_format_count (frame->cells_checked);
  g_autofree char *basis = fl_totals_describe_basis (&frame->totals);
  gulong plural = fl_plural (frame->cells_wrong);

  if (status == FL_STATUS_DIFFERS)
    return g_strdup_printf (ngettext ("%1$s of %2$s cells differs slightly. %3$s",
                                      "%1$s of %2$s cells differ slightly. %3$s", plural),
                            wrong, all, basis);
  return g_strdup_printf (
      ngettext ("%1$s of %2$s cells is wrong. %3$s", "%1$s of %2$s cells are wrong. %3$s", plural),
      wrong, all, basis);
}

static void
grade_frame (const FlTrace *trace, const FlTraceLaunch *launch, const FlFrame *frame,
             FlLaunchResult *result)
{
  gboolean is_spirv = fl_case_program (frame->work, 0)->spirv != NULL;

  result->status = fl_totals_get_status (&frame->totals, NULL);
  if (frame->basis.origin.doubt == FL_ORIGIN_DIVIDED)
    result->status = FL_STATUS_UNVERIFIED;
  if (result->status == FL_STATUS_MATCH || result->status == FL_STATUS_ROUNDING) {
    result->cells_checked = frame->cells_checked;
    result->cells_rounding = frame->cells_rounding;
  } else if (result->status == FL_STATUS_UNVERIFIED) {
    result->message = fl_basis_explain_doubt (&frame->basis);
  } else if (fl_trace_launch_is_disturbed (trace, launch)) {
    conclude (
        result, FL_STATUS_UNVERIFIED,
        g_strdup (_ ("The launch differs from the CPU, but another command may have changed its "
                     "memory while it was being recorded.")));
  } else if (result->status == FL_STATUS_DIFFERS && is_spirv) {
    conclude (result, FL_STATUS_UNVERIFIED,
              g_strdup (_ (
                  "The launch differs only slightly from the other driver, and without source it "
                  "cannot be shown that this is rounding.")));
  } else {
    result->cells_checked = frame->cells_checked;
    result->cells_wrong = frame->cells_wrong;
    result->message = describe_wrong_cells (frame, result->status);
  }
}

FlFrame *
fl_launch_checker_check (FlLaunchChecker *self, const FlTraceLaunch *launch, FlLaunchResult *result)
{
  const FlTrace *trace = fl_trace_cases_get_trace (self->cases);
  g_auto (FlLaunchCase) launch_case = { 0 };
  g_autoptr (GError) error = NULL;
  FlFrame *frame = NULL;

  *result = (FlLaunchResult){ .status = FL_STATUS_UNVERIFIED };
  if (grade_ending (trace, launch, result))
    return NULL;
  if (fl_trace_cases_read (self->cases, launch, &launch_case, &error) &&
      check_can_be_compared (self, launch, launch_case.test->work, &error)) {
    prepare (self, launch, launch_case.test->work);
    frame = compare (self, launch, launch_case.test, result, &error);
  }
  if (frame == NULL) {
    result->message = g_strdup (error->message);
    return NULL;
  }
  if (result->message == NULL)
    grade_frame (trace, launch, frame, result);
  g_debug ("Launch %u of %s: %s", launch->index, launch->kernel->title,
           fl_status_id (result->status));
  return frame;
}
