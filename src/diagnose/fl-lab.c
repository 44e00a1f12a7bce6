#include "fl-lab.h"

#include "fl-own-kernel.h"
#include "fl-strict.h"
#include "fl-text.h"

#include <glib/gi18n.h>

const char *const fl_outcome_ids[] = { "running", "clean", "faulty", "skipped" };

void
fl_lab_begin (FlLab *self, const char *id, const char *title)
{
  FlExperiment *experiment = g_new (FlExperiment, 1);

  *experiment = (FlExperiment){ id, title, FL_OUTCOME_RUNNING, g_strdup ("") };
  g_ptr_array_add (self->diagnosis->experiments, experiment);
  if (self->on_experiment != NULL)
    self->on_experiment (experiment, NULL, self->data);
}

void
fl_lab_end_with_frame (FlLab *self, FlOutcome outcome, FlFrame *frame, const char *detail)
{
  GPtrArray *experiments = self->diagnosis->experiments;
  FlExperiment *experiment = g_ptr_array_index (experiments, experiments->len - 1);

  experiment->outcome = outcome;
  fl_text_take (&experiment->detail, fl_text_to_line (detail));
  if (self->on_experiment != NULL && !g_cancellable_is_cancelled (self->wait.cancellable))
    self->on_experiment (experiment, frame, self->data);
}

void
fl_lab_end (FlLab *self, FlOutcome outcome, const FlReadback *readback, const char *format, ...)
{
  g_autoptr (FlFrame) frame =
      readback != NULL && self->truth != NULL ? fl_lab_judge (self, readback) : NULL;
  g_autofree char *detail = NULL;
  va_list arguments;

  va_start (arguments, format);
  detail = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  fl_lab_end_with_frame (self, outcome, frame, detail);
}

void
fl_lab_admit (FlLab *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->diagnosis->unchecked, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
fl_lab_note_obstacle (FlLab *self, const GError *error)
{
  self->evidence->could_not_run = TRUE;
  if (self->diagnosis->obstacle == NULL)
    self->diagnosis->obstacle = fl_text_to_line (error->message);
}

void
fl_lab_note_full_disk (FlLab *self, const GError *error)
{
  if (g_error_matches (error, FL_ERROR, FL_ERROR_DISK_FULL))
    fl_lab_note_obstacle (self, error);
}

static FlReadback *
run_once (FlLab *self, const FlDeviceInfo *device, const FlCase *work, FlExecutorMode mode,
          GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FlExecutor) executor = fl_executor_new (device, work, mode, &self->wait, &cause);
  FlReadback *readback = executor != NULL ? fl_executor_run (executor, work, &cause) : NULL;

  if (readback == NULL) {
    fl_lab_note_full_disk (self, cause);
    g_propagate_error (error, g_steal_pointer (&cause));
  }
  return readback;
}

FlReadback *
fl_lab_run_on_device (FlLab *self, FlCase *variant, GError **error)
{
  g_autoptr (FlCase) work = variant;

  return run_once (self, self->device, work, FL_EXECUTOR_SUSPECT, error);
}

FlReadback *
fl_lab_run_on_witness (FlLab *self, const FlDeviceInfo *witness, FlCase *variant, GError **error)
{
  g_autoptr (FlCase) taken = variant;
  g_autoptr (FlCase) work = fl_case_make_reference (taken, witness);

  return run_once (self, witness, work, FL_EXECUTOR_REFERENCE, error);
}

FlFrame *
fl_lab_judge (FlLab *self, const FlReadback *readback)
{
  FlFrame *frame;

  if (self->simulation == NULL)
    self->simulation = fl_own_simulation_new (self->truth->work, NULL, NULL);
  frame = fl_frame_new (self->simulation, self->record->device);
  fl_frame_judge (frame, self->truth, readback, self->pool);
  return frame;
}

FlResult
fl_lab_grade (FlLab *self, const FlReadback *readback)
{
  g_autoptr (FlFrame) frame = readback != NULL ? fl_lab_judge (self, readback) : NULL;

  return frame == NULL || frame->cells_wrong > 0 ? FL_RESULT_WRONG
         : frame->cells_rounding > 0             ? FL_RESULT_ALLOWED
                                                 : FL_RESULT_IDENTICAL;
}

gboolean
fl_lab_try_cure (FlLab *self, const char *id, const char *title, FlCase *variant,
                 FlReadback **readback)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlReadback) result = NULL;
  g_autoptr (FlFrame) frame = NULL;
  g_autofree char *count = NULL, *detail = NULL;
  guint64 differing;

  fl_lab_begin (self, id, title);
  if ((result = fl_lab_run_on_device (self, variant, &error)) == NULL) {
    fl_lab_end (self, fl_error_is_symptom (error) ? FL_OUTCOME_FAULTY : FL_OUTCOME_SKIPPED, NULL,
                "%s", error->message);
    return FALSE;
  }
  frame = fl_lab_judge (self, result);
  differing = frame->cells_wrong +
              (self->evidence->result == FL_RESULT_ALLOWED ? frame->cells_rounding : 0);
  detail = g_strdup_printf (
      ngettext ("%s cell still differs.", "%s cells still differ.", fl_plural (differing)),
      count = fl_format_count (differing));
  fl_lab_end_with_frame (self, differing > 0 ? FL_OUTCOME_FAULTY : FL_OUTCOME_CLEAN, frame,
                         differing > 0 ? detail : _ ("That cures it."));
  if (readback != NULL)
    *readback = g_steal_pointer (&result);
  return differing == 0;
}
