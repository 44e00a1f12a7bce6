#include "fl-diagnosis.h"

#include "fl-error.h"
#include "fl-freeze.h"
#include "fl-lab.h"
#include "fl-own-kernel.h"
#include "fl-realise.h"
#include "fl-remark.h"

FlRunRecord *
fl_run_record_copy (const FlRunRecord *self)
{
  FlRunRecord *copy = g_memdup2 (self, sizeof *self);

  fl_device_info_ref (copy->device);
  fl_run_options_hold (&copy->options);
  copy->frame = self->frame != NULL ? fl_frame_ref (self->frame) : NULL;
  copy->error = self->error != NULL ? g_error_copy (self->error) : NULL;
  return copy;
}

void
fl_run_record_free (FlRunRecord *self)
{
  fl_device_info_unref (self->device);
  fl_run_options_release (&self->options);
  fl_frame_unref_later (self->frame);
  g_clear_error (&self->error);
  g_free (self);
}

static void
experiment_free (gpointer data)
{
  g_free (((FlExperiment *) data)->detail);
  g_free (data);
}

static FlDiagnosis *
diagnosis_new (void)
{
  FlDiagnosis *self = g_atomic_rc_box_new0 (FlDiagnosis);

  self->experiments = g_ptr_array_new_with_free_func (experiment_free);
  self->defects = g_ptr_array_new ();
  self->remarks = fl_remarks_new ();
  self->unchecked = g_ptr_array_new_with_free_func (g_free);
  self->advice = g_ptr_array_new_with_free_func (g_free);
  return self;
}

FlDiagnosis *
fl_diagnosis_ref (FlDiagnosis *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diagnosis_clear (gpointer data)
{
  FlDiagnosis *self = data;

  g_clear_pointer (&self->truth, fl_test_unref);
  g_free (self->headline);
  g_free (self->obstacle);
  g_ptr_array_unref (self->experiments);
  g_ptr_array_unref (self->defects);
  g_array_unref (self->remarks);
  g_ptr_array_unref (self->unchecked);
  g_ptr_array_unref (self->advice);
}

void
fl_diagnosis_unref (FlDiagnosis *self)
{
  g_atomic_rc_box_release_full (self, diagnosis_clear);
}

gboolean
fl_diagnosis_found_fault (const FlDiagnosis *self)
{
  const FlEvidence *evidence = &self->evidence;

  if (self->verdict.kind != FL_VERDICT_INCONCLUSIVE)
    return self->verdict.kind > FL_VERDICT_ROUNDING;
  return !evidence->ends_nowhere && (evidence->was_wrong || evidence->result == FL_RESULT_WRONG ||
                                     evidence->broken_hardware != 0);
}

gboolean
fl_error_is_symptom (const GError *error)
{
  return g_error_matches (error, FL_ERROR, FL_ERROR_TIMEOUT) ||
         g_error_matches (error, FL_ERROR, FL_ERROR_CRASH) ||
         g_error_matches (error, FL_ERROR, FL_ERROR_DRIVER);
}

static gboolean
take_case (FlLab *self, GError **error)
{
  const FlFrame *frame = self->record->frame;
  g_autoptr (FlSimulation) simulation = NULL;

  if (self->is_scenario && (frame == NULL || frame->memtest != NULL))
    return TRUE;
  if (self->is_scenario)
    self->test = fl_frame_freeze (frame);
  else if (frame != NULL)
    self->test = fl_test_copy (frame->given);
  else
    self->test = fl_draft_realise (self->record->options.draft, error);
  if (self->test == NULL)
    return FALSE;
  self->work = fl_case_ref (self->test->work);
  if (self->is_scenario)
    return TRUE;
  /* If the driver failed early, the run never came to ask whether there is an output. */
  simulation = fl_own_simulation_new (self->work, NULL, error);
  if (simulation == NULL)
    return FALSE;
  fl_case_embed_plant (self->work, self->diagnosis->plant);
  self->diagnosis->plant = fl_plant_of_case (self->work);
  return TRUE;
}

/* A recording that the witnesses contradict is a wrong result that did happen. */
static void
weigh_recording (FlLab *self)
{
  GBytes *expected[FL_MAX_BUFFERS];

  fl_test_list_expected (self->truth, expected);

  self->evidence->was_wrong |=
      !self->is_scenario && !fl_outputs_match_recording (self->truth, expected);
}

static gboolean
is_settled (const FlLab *self)
{
  FlVerdict verdict = fl_verdict_draw (self->evidence);

  return g_cancellable_is_cancelled (self->wait.cancellable) || verdict.kind == FL_VERDICT_KERNEL ||
         self->evidence->broken_hardware != 0 || self->evidence->ends_nowhere;
}

static void
run_experiments (FlLab *self)
{
  const FlEvidence *evidence = self->evidence;

  fl_lab_check_kernel (self);
  if (self->work != NULL && !is_settled (self)) {
    fl_lab_find_truth (self);
    if (self->truth != NULL)
      weigh_recording (self);
    fl_lab_repeat (self);
    fl_lab_check_ending (self);
  }
  /* Even a right result, or a stray write, may come from a bad card. */
  if (!is_settled (self) || (evidence->defects == 0 && evidence->symptoms != 0))
    fl_lab_check_health (self);
  if (self->truth == NULL || evidence->result <= FL_RESULT_IDENTICAL || is_settled (self))
    return;

  fl_lab_check_rounding (self);
  if (evidence->result == FL_RESULT_WRONG && evidence->rounding == 0)
    fl_lab_check_expectation (self);
  if (evidence->result == FL_RESULT_WRONG && evidence->rounding == 0 &&
      evidence->gap == FL_GAP_NONE)
    fl_lab_check_compiler (self);
}

static void
lab_clear (FlLab *self)
{
  g_clear_pointer (&self->work, fl_case_unref);
  g_clear_pointer (&self->test, fl_test_unref);
  g_clear_pointer (&self->checked, fl_case_unref);
  g_clear_pointer (&self->truth, fl_test_unref);
  g_clear_pointer (&self->references, fl_cpu_references_free);
  g_clear_pointer (&self->simulation, fl_simulation_unref);
  g_clear_pointer (&self->readback, fl_readback_free);
  g_clear_error (&self->failure);
  fl_pool_close (self->pool);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlLab, lab_clear)

FlDiagnosis *
fl_diagnose (const FlRunRecord *record, GCancellable *cancellable, FlExperimentFunc on_experiment,
             gpointer data, GError **error)
{
  const FlFrame *frame = record->frame;
  g_autoptr (FlDiagnosis) self = diagnosis_new ();
  g_auto (FlLab) lab = { record,
                         record->device,
                         record->options.reference.devices,
                         { record->options.timeout_seconds, cancellable },
                         on_experiment,
                         data,
                         self,
                         &self->evidence,
                         .is_scenario = record->options.draft == NULL,
                         .small_run = FL_STATUS_UNVERIFIED,
                         .pool = fl_pool_new () };

  self->plant = frame != NULL ? frame->totals.plant : FL_PLANT_NONE;
  /* What doubted witnesses called wrong is no complaint. */
  self->evidence.was_wrong =
      record->error != NULL ||
      (frame != NULL && frame->totals.cells_wrong > 0 && frame->basis.doubt == NULL);
  self->evidence.is_simulated = record->device->type == FL_DEVICE_SIMULATOR;
  if (!take_case (&lab, error))
    return NULL;
  run_experiments (&lab);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  self->verdict = fl_verdict_draw (&self->evidence);
  self->truth = g_steal_pointer (&lab.truth);
  fl_diagnosis_explain (self, lab.work);
  return g_steal_pointer (&self);
}
