#include "fl-diagnosis-state.h"

#include "fl-case-workload.h"
#include "fl-image-variants.h"
#include "fl-strict.h"
#include "fl-value-gap.h"
#include "fl-worker-cache.h"

/* Of an output's greatest value: several times what the coarsest known filter makes. */
#define IMAGE_ERROR_SHARE (1.0 / 16)

static void
read_source (FlDiagnosisState *self)
{
  FlClcOptions parsing;

  self->checking = fl_checker_options_for (self->devices, &self->wait);
  /* A kernel that has timed out may be endless, and more time would only be lost. */
  if (g_error_matches (self->record->error, FL_ERROR, FL_ERROR_TIMEOUT))
    self->checking.wait = self->wait;
  parsing = fl_checker_options_for_parser (&self->checking);
  self->dialect = fl_dialect_new (self->work, self->device, &self->wait);
  self->cpu_work = fl_dialect_apply (self->dialect, self->work);
  self->facts = fl_case_find_facts (self->cpu_work, &parsing);
}

gboolean
fl_diagnosis_state_init (FlDiagnosisState *self, const FlRunRecord *record,
                         GCancellable *cancellable, GError **error)
{
  FlWorkerCache *cache = record->options.worker_cache;
  g_autoptr (GError) cause = NULL;

  *self = (FlDiagnosisState){
    .record = record,
    .device = record->device,
    .devices = record->options.reference.devices,
    .wait = { .timeout_seconds = record->options.timeout_seconds,
              .cancellable = cancellable,
              .cache = cache != NULL ? fl_worker_cache_ref (cache) : fl_worker_cache_new () },
    .defects = g_ptr_array_new (),
    .plant = record->frame != NULL ? record->frame->totals.plant : FL_PLANT_NONE,
    .pool = fl_pool_new (),
  };
  self->test = fl_run_options_make_test (&record->options, record->frame, &cause);
  if (cause != NULL) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  if (self->test == NULL) {
    g_debug ("Diagnosis: the run cannot be made a case, so only the device is tested");
    return TRUE;
  }
  self->work = self->test->work;
  fl_plant_embed (self->work, self->plant);
  if (fl_plant_of_case (self->work) != FL_PLANT_NONE)
    self->plant = fl_plant_of_case (self->work);
  read_source (self);
  if (fl_test_has_expected (self->test)) {
    self->expected = fl_test_ref (self->test);
    self->expected_is_given = TRUE;
  }
  /* If the driver failed early, the run never came to ask whether there is an output. */
  return fl_case_check_has_output (self->work, error);
}

void
fl_diagnosis_state_clear (FlDiagnosisState *self)
{
  for (guint i = 0; i < FL_N_HEALTH_RUNS; i++)
    g_clear_pointer (&self->health_runs[i], fl_health_run_free);
  g_clear_pointer (&self->test, fl_test_unref);
  g_clear_pointer (&self->picture, fl_frame_unref);
  g_clear_pointer (&self->freedom, fl_freedom_free);
  g_clear_pointer (&self->exact, fl_test_unref);
  g_clear_pointer (&self->report, fl_check_report_unref);
  g_clear_pointer (&self->cpu_work, fl_case_unref);
  g_clear_pointer (&self->dialect, fl_dialect_free);
  g_clear_pointer (&self->defects, g_ptr_array_unref);
  g_clear_pointer (&self->expected, fl_test_unref);
  g_clear_pointer (&self->references, fl_cpu_references_free);
  g_clear_pointer (&self->readback, fl_readback_free);

  g_clear_error (&self->failure);
  g_clear_error (&self->freedom_error);
  g_clear_pointer (&self->wait.cache, fl_worker_cache_unref);
  g_clear_pointer (&self->pool, fl_pool_close);
}

void
fl_diagnosis_state_note_obstacle (FlDiagnosisState *self, const GError *error)
{
  g_debug ("Experiment %s met an obstacle: %s", self->result->experiment->id, error->message);
  if (self->result->obstacle == NULL)
    self->result->obstacle = fl_error_record_new (error);
}

void
fl_diagnosis_state_note_full_disk (FlDiagnosisState *self, const GError *error)
{
  if (g_error_matches (error, FL_ERROR, FL_ERROR_DISK_FULL))
    fl_diagnosis_state_note_obstacle (self, error);
}

FlReadback *
fl_diagnosis_state_run (FlDiagnosisState *self, const FlDeviceInfo *device, const FlCase *variant,
                        FlExecutorMode mode, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FlCase) work =
      device != self->device ? fl_dialect_apply (self->dialect, variant) : fl_case_copy (variant);
  g_autoptr (FlExecutor) executor = fl_executor_new (device, work, mode, &self->wait, &cause);
  FlReadback *readback = executor != NULL ? fl_executor_run (executor, work, &cause) : NULL;

  fl_taint_set_aside_all (&self->taint, readback);
  if (readback != NULL)
    return readback;
  g_debug ("Experiment %s: a run on %s failed: %s", self->result->experiment->id, device->name,
           cause->message);
  fl_diagnosis_state_note_full_disk (self, cause);
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

FlReadback *
fl_diagnosis_state_run_suspect (FlDiagnosisState *self, const FlCase *variant, GError **error)
{
  return fl_diagnosis_state_run (self, self->device, variant, FL_EXECUTOR_SUSPECT, error);
}

FlReadback *
fl_diagnosis_state_run_reference (FlDiagnosisState *self, const FlDeviceInfo *device,
                                  const FlCase *variant, GError **error)
{
  g_autoptr (FlCase) work = fl_case_make_reference (variant, device);

  return fl_diagnosis_state_run (self, device, work, FL_EXECUTOR_REFERENCE, error);
}

void
fl_diagnosis_state_expect (FlDiagnosisState *self, const FlTest *test)
{
  FlTest *own = fl_test_copy_results (test);

  for (guint i = 0; i < own->work->buffers->len; i++)
    fl_taint_set_aside (&self->taint, i, &own->results[i].expected);
  g_clear_pointer (&self->expected, fl_test_unref);
  self->expected = own;
}

static gboolean
confirms (const FlDiagnosisState *self, const FlCpuReference *reference)
{
  g_autoptr (FlFrame) frame = NULL;

  if (!reference->independent || reference->readback == NULL)
    return FALSE;
  frame = fl_diagnosis_state_compare (self, reference->readback);
  return frame->cells_wrong == frame->cells_slight;
}

/* Given values count only once a CPU reference has shown that the kernel does compute them. */
guint
fl_diagnosis_state_count_confirmations (const FlDiagnosisState *self)
{
  const FlDeviceInfo *source = self->expected_from;
  gboolean has_own_source =
      source != NULL && !g_str_equal (source->platform, self->device->platform);
  guint count = 0;

  for (guint i = 0; i < self->references->count; i++) {
    const FlCpuReference *reference = &self->references->items[i];

    if (!confirms (self, reference))
      continue;
    count++;
    if (source != NULL && g_str_equal (source->platform, reference->device->platform))
      has_own_source = FALSE;
  }
  if (count == 0 && self->small_run_is_right)
    count = 1;
  if (count > 0 && (self->expected_is_given || has_own_source))
    count++;
  return count;
}

gboolean
fl_diagnosis_state_is_within_image_error (const FlDiagnosisState *self, GBytes *const *one,
                                          GBytes *const *other)
{
  return fl_case_find_image_freedoms (self->work) != 0 &&
         fl_measure_output_gap (self->work, one, other) <= IMAGE_ERROR_SHARE;
}

FlFrame *
fl_diagnosis_state_compare (const FlDiagnosisState *self, const FlReadback *readback)
{
  FlFrame *frame = fl_case_frame_new (self->expected, readback, self->device, self->pool);

  fl_frame_set_report (frame, self->report);
  return frame;
}

FlResult
fl_diagnosis_state_grade (const FlDiagnosisState *self, const FlReadback *readback)
{
  g_autoptr (FlFrame) frame = fl_diagnosis_state_compare (self, readback);

  if (frame->cells_wrong > 0)
    return FL_RESULT_WRONG;
  return frame->cells_rounding > 0 ? FL_RESULT_ALLOWED : FL_RESULT_IDENTICAL;
}

void
fl_diagnosis_state_show_frame (FlDiagnosisState *self, FlFrame *frame)
{
  g_clear_pointer (&self->picture, fl_frame_unref);
  if (frame != NULL)
    self->picture = fl_frame_ref (frame);
}

void
fl_diagnosis_state_show (FlDiagnosisState *self, const FlReadback *readback)
{
  g_clear_pointer (&self->picture, fl_frame_unref);
  if (readback != NULL && self->expected != NULL)
    self->picture = fl_diagnosis_state_compare (self, readback);
}
