#include "fl-trace-diagnosis.h"

#include "fl-host-check.h"

#include <glib/gi18n.h>

static void
diagnosis_clear (gpointer data)
{
  FlTraceDiagnosis *self = data;

  g_clear_pointer (&self->kernels, g_array_unref);
  g_clear_pointer (&self->subject, fl_launch_diagnosis_free);
  g_clear_error (&self->subject_error);
  g_array_unref (self->mistakes);
  fl_trace_check_unref (self->check);
}

FlTraceDiagnosis *
fl_trace_diagnosis_ref (FlTraceDiagnosis *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
fl_trace_diagnosis_unref (FlTraceDiagnosis *self)
{
  g_atomic_rc_box_release_full (self, diagnosis_clear);
}

static void
report_stage (const FlTraceDiagnosisProgress *progress, const char *doing, double fraction_done)
{
  if (progress->on_stage != NULL)
    progress->on_stage (doing, fraction_done, progress->data);
}

static void
on_kernel (const FlTraceLaunch *launch, double fraction_done, gpointer progress)
{
  g_autofree char *doing = g_strdup_printf (_ ("Checking the kernel “%s”…"), launch->kernel->title);

  report_stage (progress, doing, fraction_done);
}

static const FlTraceLaunch *
get_chosen_launch (const FlTraceCheck *check)
{
  return !check->is_whole && check->launches->len == 1 ? g_ptr_array_index (check->launches, 0)
                                                       : NULL;
}

static gboolean
involves (const FlMistake *mistake, const FlTraceLaunch *launch)
{
  return mistake->sides[0].command == &launch->command ||
         mistake->sides[1].command == &launch->command || fl_mistake_get_launch (mistake) == launch;
}

static gboolean
is_relevant (const FlTraceDiagnosis *self, const FlMistake *mistake)
{
  const FlTraceLaunch *chosen = get_chosen_launch (self->check);

  return mistake->weight == FL_MISTAKE_COUNTS && (chosen == NULL || involves (mistake, chosen));
}

/* One that involves @launch, or any for NULL. */
static gboolean
has_mistake (const FlTraceDiagnosis *self, const FlTraceLaunch *launch)
{
  for (guint i = 0; i < self->mistakes->len; i++) {
    const FlMistake *mistake = fl_mistakes_get (self->mistakes, i);

    if (is_relevant (self, mistake) && (launch == NULL || involves (mistake, launch)))
      return TRUE;
  }
  return FALSE;
}

/* If the program never came to exit, it is likely to have crashed in that launch. */
static const FlTraceLaunch *
find_fatal_launch (const FlTraceCheck *check)
{
  const FlTrace *trace = fl_trace_cases_get_trace (check->cases);

  for (guint i = 0; i < check->launches->len && !trace->is_cut && !trace->is_full; i++) {
    const FlTraceLaunch *launch = g_ptr_array_index (check->launches, i);

    if (launch->inputs_id != 0 && launch->outputs_id == 0 && launch->refusal == 0 &&
        launch->omission == FL_OMISSION_NONE && launch->command.id > trace->last_exit)
      return launch;
  }
  return NULL;
}

static void
diagnose_launch (FlTraceDiagnosis *self, const FlTraceLaunch *launch,
                 const FlTraceDiagnosisProgress *progress)
{
  g_autofree char *doing =
      g_strdup_printf (_ ("Diagnosing launch %1$u, “%2$s”…"), launch->index, launch->kernel->title);
  FlFrame *frame = self->check->shown == launch ? self->check->frame : NULL;

  report_stage (progress, doing, -1);
  self->subject = fl_launch_diagnose (self->check->cases, launch, frame, progress->on_experiment,
                                      progress->data, &self->subject_error);
}

static void
survey (FlTraceDiagnosis *self, const FlTraceDiagnosisProgress *progress)
{
  g_array_unref (self->kernels);
  self->kernels = fl_kernel_survey (self->check, on_kernel, (gpointer) progress);
  for (guint i = 0; i < self->kernels->len && self->subject == NULL; i++) {
    const FlSurveyedKernel *kernel = &g_array_index (self->kernels, FlSurveyedKernel, i);

    if (kernel->diagnosis != NULL && kernel->diagnosis->verdict.kind == FL_VERDICT_KERNEL) {
      g_clear_error (&self->subject_error);
      diagnose_launch (self, kernel->launch, progress);
    }
  }
}

guint
fl_trace_diagnosis_count_unchecked (const FlTraceDiagnosis *self)
{
  guint count = 0;

  for (guint i = 0; i < self->kernels->len; i++) {
    const FlDiagnosis *found = g_array_index (self->kernels, FlSurveyedKernel, i).diagnosis;

    count += found == NULL || found->evidence.coverage == FL_COVERED_NOTHING;
  }
  return count;
}

/* A host's mistake may feed a kernel garbage, on which that then goes astray. It cannot make a
 * device differ from the CPU on the same inputs. */
static FlVerdictKind
draw_verdict (const FlTraceDiagnosis *self)
{
  const FlTraceCheck *check = self->check;
  FlVerdictKind own =
      self->subject != NULL ? self->subject->diagnosis->verdict.kind : FL_VERDICT_INCONCLUSIVE;
  gboolean device_differs = self->subject != NULL && self->subject->record->is_recorded &&
                            check->first_bad != NULL && own != FL_VERDICT_KERNEL &&
                            fl_diagnosis_found_fault (self->subject->diagnosis);

  if (has_mistake (self, NULL) && !device_differs)
    return FL_VERDICT_HOST;
  if (self->subject != NULL)
    return own;
  if (check->status > FL_STATUS_ROUNDING || fl_trace_diagnosis_count_unchecked (self) > 0)
    return FL_VERDICT_INCONCLUSIVE;
  return check->status == FL_STATUS_ROUNDING ? FL_VERDICT_ROUNDING : FL_VERDICT_NONE;
}

FlTraceDiagnosis *
fl_trace_diagnose (FlTraceCheck *check, const FlTraceDiagnosisProgress *progress, GError **error)
{
  g_autoptr (FlTraceDiagnosis) self = g_atomic_rc_box_new0 (FlTraceDiagnosis);
  const FlTraceLaunch *launch = get_chosen_launch (check);

  self->check = fl_trace_check_ref (check);
  self->kernels = g_array_new (FALSE, FALSE, sizeof (FlSurveyedKernel));
  report_stage (progress, _ ("Looking for mistakes of the host program…"), -1);
  self->mistakes = fl_trace_cases_list_mistakes (check->cases);

  if (launch == NULL)
    launch = check->first_bad;
  if (launch == NULL && !has_mistake (self, NULL))
    launch = find_fatal_launch (check);
  if (launch != NULL && !has_mistake (self, launch))
    diagnose_launch (self, launch, progress);
  else if (launch == NULL && !has_mistake (self, NULL))
    survey (self, progress);
  if (g_cancellable_set_error_if_cancelled (fl_trace_cases_get_wait (check->cases)->cancellable,
                                            error))
    return NULL;
  self->verdict = draw_verdict (self);
  return g_steal_pointer (&self);
}

gboolean
fl_trace_diagnosis_is_of_subject (const FlTraceDiagnosis *self)
{
  return self->subject != NULL && self->verdict != FL_VERDICT_HOST;
}

gboolean
fl_trace_diagnosis_found_fault (const FlTraceDiagnosis *self)
{
  if (fl_trace_diagnosis_is_of_subject (self))
    return fl_diagnosis_found_fault (self->subject->diagnosis);
  return self->verdict == FL_VERDICT_HOST || self->check->first_bad != NULL;
}

gboolean
fl_trace_diagnosis_blames (const FlTraceDiagnosis *self, const FlMistake *mistake)
{
  return self->verdict == FL_VERDICT_HOST && is_relevant (self, mistake);
}
