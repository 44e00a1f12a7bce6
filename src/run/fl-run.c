#include "fl-run.h"

#include "fl-launch-check.h"
#include "fl-own-kernel.h"
#include "fl-realise.h"

struct _FlRun {
  FlDeviceInfo *device;
  FlSimulation *simulation;
  FlRunOptions options;
  FlExecutor *executor; /* For a user's case; it then owns the worker. */
  FlWorker *worker;
  FlPool *pool;
  FlFrameSource *source;
  gboolean plant_built;
  FlTotals totals;
  GBytes *scars;
};

static gboolean
relaxes_maths (const char *options)
{
  static const char *const relaxing[] = { "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations",
                                          "-cl-mad-enable", "-cl-no-signed-zeros" };

  for (guint i = 0; options != NULL && i < G_N_ELEMENTS (relaxing); i++)
    if (strstr (options, relaxing[i]) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
build (FlRun *self, const char *user_options, GError **error)
{
  FlCase *work = self->simulation->work;
  g_autoptr (GError) cause = NULL;

  fl_case_add_option (work, "%s", fl_device_info_get_options (self->device));
  if (user_options != NULL)
    fl_case_add_option (work, "%s", user_options);
  if (fl_worker_build (self->worker, FL_PROGRAM_CASE, fl_case_main_source (work)->text,
                       fl_case_program (work, 0)->options->str, &cause))
    return TRUE;
  if (user_options != NULL && g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD))
    cause->code = FL_ERROR_INPUT;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

void
fl_run_options_hold (FlRunOptions *self)
{
  FlReference *reference = &self->reference;

  self->draft = self->draft != NULL ? fl_draft_ref (self->draft) : NULL;
  reference->twin = reference->twin != NULL ? fl_draft_ref (reference->twin) : NULL;
  reference->devices = reference->devices != NULL ? fl_device_list_ref (reference->devices) : NULL;
  reference->device = reference->device != NULL ? fl_device_info_ref (reference->device) : NULL;
}

void
fl_run_options_release (FlRunOptions *self)
{
  g_clear_pointer (&self->draft, fl_draft_unref);
  g_clear_pointer (&self->reference.twin, fl_draft_unref);
  g_clear_pointer (&self->reference.devices, fl_device_list_unref);
  g_clear_pointer (&self->reference.device, fl_device_info_unref);
}

static FlFrameSource
describe_source (FlRun *self, const FlWaitOptions *wait)
{
  self->simulation->build_log = g_strdup (fl_worker_get_build_log (self->worker));
  return (FlFrameSource){ self->worker, self->simulation,    self->device,
                          self->pool,   self->options.plant, wait->cancellable };
}

static gboolean
start_scenario (FlRun *self, const FlWaitOptions *wait, GError **error)
{
  const FlRunOptions *options = &self->options;
  FlFrameSource base;

  self->totals.relaxed_maths =
      relaxes_maths (options->build_options) && options->config.scenario != &fl_vram_scenario;
  if ((self->simulation = fl_simulation_new (
           &options->config, options->tuned_for != NULL ? options->tuned_for : self->device,
           error)) == NULL ||
      (self->worker = fl_worker_open (self->device, wait, error)) == NULL ||
      !build (self, options->build_options, error))
    return FALSE;
  self->totals.mistake = self->simulation->mistake;
  base = describe_source (self, wait);
  self->source = (options->config.scenario->plan != NULL ? fl_scenario_source_new
                                                         : fl_memtest_new) (&base, error);
  return self->source != NULL;
}

static gboolean
start_case (FlRun *self, const FlWaitOptions *wait, GError **error)
{
  g_autoptr (FlTest) test = NULL;
  FlFrameSource base;

  if (!fl_case_check_needs (self->options.draft->work, self->device, error) ||
      (test = fl_draft_realise (self->options.draft, error)) == NULL ||
      (self->executor =
           fl_executor_new (self->device, test->work, FL_EXECUTOR_SUSPECT, wait, error)) == NULL ||
      (self->simulation = fl_own_simulation_new (test->work, self->device, error)) == NULL)
    return FALSE;
  self->worker = fl_executor_get_worker (self->executor);
  self->totals.plant =
      self->options.plant != FL_PLANT_NONE ? self->options.plant : fl_plant_of_case (test->work);
  base = describe_source (self, wait);
  self->source = fl_case_source_new (&base, test, self->executor, &self->options.reference, wait);
  return TRUE;
}

FlRun *
fl_run_new (FlDeviceInfo *device, const FlRunOptions *options, GCancellable *cancellable,
            GError **error)
{
  FlWaitOptions wait = { options->timeout_seconds, cancellable, options->on_slow, options->data };
  g_autoptr (FlRun) self = g_new0 (FlRun, 1);

  self->device = fl_device_info_ref (device);
  self->options = *options;
  fl_run_options_hold (&self->options);
  self->pool = fl_pool_new ();
  self->totals.plant = options->plant;
  return (options->draft != NULL ? start_case : start_scenario) (self, &wait, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
fl_run_free (FlRun *self)
{
  if (self->executor != NULL)
    fl_executor_free (self->executor);
  else if (self->worker != NULL)
    fl_worker_free (self->worker);
  if (self->source != NULL)
    self->source->free (self->source);
  g_clear_pointer (&self->scars, g_bytes_unref);
  g_clear_pointer (&self->simulation, fl_simulation_unref);
  fl_run_options_release (&self->options);
  fl_pool_close (self->pool);
  fl_device_info_unref (self->device);
  g_free (self);
}

static gboolean
build_plant (FlRun *self, GError **error)
{
  g_autofree char *source = NULL;

  if (self->plant_built || self->source->plant == FL_PLANT_NONE ||
      self->source->plant == FL_PLANT_RACE)
    return TRUE;
  source = fl_kernel_source ("plant");
  self->plant_built = TRUE;
  return fl_worker_build (self->worker, FL_PROGRAM_PLANTED, source,
                          fl_device_info_get_options (self->device), error);
}

/* Earlier frames keep the scars that they had, so these are a new copy. */
static void
add_scars (FlRun *self, const FlFrame *frame)
{
  gsize width = self->simulation->picture_width;
  gsize size_bytes = width * self->simulation->picture_height;
  g_autoptr (GBytes) before = g_steal_pointer (&self->scars);
  FlShown expected = fl_frame_get_shown (frame, FALSE);
  guint8 *scars;

  self->scars = fl_pool_take (self->pool, size_bytes, NULL);
  scars = fl_block_data (self->scars);
  if (before != NULL)
    memcpy (scars, fl_block_data (before), size_bytes);
  else
    memset (scars, 0, size_bytes);

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    FL_DIFF_FOREACH (cell, &check->diff, FL_GRADE_WRONG) {
      FlPixel pixel = fl_frame_locate (frame, &expected, check, cell);

      scars[pixel.y * width + pixel.x] = 1;
    }
  }
}

static void
count_frame (FlRun *self, FlFrame *frame)
{
  FlTotals *totals = &self->totals;

  totals->cells_checked += frame->cells_checked;
  totals->cells_wrong += frame->cells_wrong;
  totals->cells_rounding += frame->cells_rounding;
  totals->cells_slight += frame->cells_slight;
  /* One replay that differs is worth knowing of. */
  frame->basis.recording = MAX (frame->basis.recording, totals->basis.recording);
  if (frame->basis.source != NULL)
    totals->basis = frame->basis;
  if (frame->cells_wrong == 0)
    return;
  totals->frames_wrong++;
  totals->most_cells_wrong = MAX (totals->most_cells_wrong, frame->cells_wrong);
  if (totals->first_bad_frame == 0)
    totals->first_bad_frame = frame->number;
}

FlFrame *
fl_run_advance (FlRun *self, FlPace pace, GError **error)
{
  g_autoptr (FlFrame) frame = fl_frame_new (self->simulation, self->device);
  gint64 start_us;
  gboolean finished;

  if (!build_plant (self, error))
    return NULL;
  start_us = g_get_monotonic_time ();
  finished = self->source->advance (self->source, frame, pace, error);
  /* Wrong cells count even if the driver fails later in their frame. */
  count_frame (self, frame);
  if (finished && frame->cells_wrong > 0)
    add_scars (self, frame);
  self->totals.seconds += (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  if (!finished)
    return NULL;

  self->totals.frames_checked++;
  if (frame->memtest != NULL) {
    self->totals.bytes_tested = frame->memtest->tested_bytes;
    self->totals.bytes_moved = frame->memtest->moved_bytes;
  }
  frame->totals = self->totals;
  frame->scars = self->scars != NULL ? g_bytes_ref (self->scars) : NULL;
  return g_steal_pointer (&frame);
}

const FlTotals *
fl_run_get_totals (FlRun *self)
{
  return &self->totals;
}

void
fl_run_clear_findings (FlRun *self)
{
  self->totals = (FlTotals){ .plant = self->totals.plant,
                             .mistake = self->totals.mistake,
                             .relaxed_maths = self->totals.relaxed_maths };
  if (self->source->forget != NULL)
    self->source->forget (self->source);
  g_clear_pointer (&self->scars, g_bytes_unref);
}

void
fl_run_set_plant (FlRun *self, FlPlant plant)
{
  if (plant == self->source->plant || !fl_plant_suits (plant, self->simulation->config.scenario))
    return;
  self->source->plant = plant;
  self->totals.plant = plant != FL_PLANT_NONE ? plant : fl_plant_of_case (self->simulation->work);
  fl_run_clear_findings (self);
}

void
fl_run_point (FlRun *self, FlPointerAction action, FlPixel pixel)
{
  const FlScenario *scenario = self->simulation->config.scenario;

  pixel.x = MIN (pixel.x, self->simulation->picture_width - 1);
  pixel.y = MIN (pixel.y, self->simulation->picture_height - 1);
  if (scenario->point != NULL)
    scenario->point (self->simulation, action, pixel);
}

void
fl_run_time_stages (FlRun *self, double *stage_seconds)
{
  self->source->stage_seconds = stage_seconds;
}

gsize
fl_run_get_pool_size (FlRun *self)
{
  return fl_pool_get_size (self->pool) + fl_pool_get_size (fl_worker_get_pool (self->worker));
}
