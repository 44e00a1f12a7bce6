#include "fl-run.h"

#include "fl-bytes.h"
#include "fl-check-job.h"
#include "fl-kernels.h"
#include "fl-parallel.h"
#include "fl-worker-cache.h"

#define TASK_CELLS 262144

struct _FlRun {
  FlDeviceInfo *device;
  FlRunOptions options;
  FlPool *pool;
  FlSensorMonitor *sensors; /* Or NULL. */
  FlFrameSource *source;
  gboolean plant_built;
  FlTotals totals;
  GBytes *ever_wrong;

  FlWorkerCache *workers; /* The run's own, if its kernel is checked. */
  FlCheckJob *check_job;
  const FlCheckTask *checked_task; /* That job's. */
  FlKernelCheck *kernel_check;     /* The latest that has been made. */
};

/* A case may bring a planted fault of its own. */
static void
reset_totals (FlRun *self)
{
  const FlFrameSource *source = self->source;

  self->totals = source->first_totals;
  self->totals.plant = source->plant;
  self->totals.sensors = fl_sensor_monitor_get_summary (self->sensors);
  if (self->kernel_check != NULL)
    self->totals.kernel = self->kernel_check->summary;
  else if (source->check_task != NULL)
    self->totals.kernel.state = FL_KERNEL_PENDING;
  if (source->plant == FL_PLANT_NONE)
    self->totals.plant = fl_plant_of_case (source->simulation->work);
}

/* The idle workers of a large case would hold much memory, and save little of its time. */
static void
choose_workers (FlRun *self)
{
  FlRunOptions *options = &self->options;

  if (options->check_kernel == NULL || options->draft == NULL)
    return;
  if (!fl_case_is_large (options->draft->work))
    self->workers = fl_worker_cache_new_child (options->worker_cache);
  else if (options->worker_cache != NULL)
    fl_worker_cache_end_idle (options->worker_cache);
  options->worker_cache = self->workers;
}

FlRun *
fl_run_new (FlDeviceInfo *device, const FlRunOptions *options, GCancellable *cancellable,
            GError **error)
{
  FlWaitOptions wait = { .timeout_seconds = options->timeout_seconds,
                         .cancellable = cancellable,
                         .on_slow = options->on_slow,
                         .data = options->data };
  g_autoptr (FlRun) self = g_new0 (FlRun, 1);
  g_autofree char *name = NULL;

  self->device = fl_device_info_ref (device);
  self->options = *options;
  fl_run_options_hold (&self->options);
  self->pool = fl_pool_new ();
  /* First, so that there is a reading by the time that the kernels are built. */
  self->sensors = fl_sensor_monitor_new (device);
  choose_workers (self);
  wait.cache = self->options.worker_cache;

  name = fl_run_options_get_name (&self->options);
  g_debug ("Starting %s on %s; planted fault: %s", name, device->name,
           fl_plant_choices[options->plant].id);
  self->source = self->options.config.workload->funcs->start (&self->options, device, &wait, error);
  if (self->source == NULL)
    return NULL;
  self->source->pool = self->pool;
  self->source->plant = options->plant;
  self->source->cancellable = cancellable;
  self->source->sensors = self->sensors;
  reset_totals (self);
  return g_steal_pointer (&self);
}

void
fl_run_free (FlRun *self)
{
  gboolean spares_workers =
      self->check_job != NULL && fl_check_job_spares_workers (self->check_job);

  g_clear_pointer (&self->check_job, fl_check_job_free);
  g_clear_pointer (&self->kernel_check, fl_kernel_check_unref);
  if (self->source != NULL)
    self->source->free (self->source);
  if (self->workers != NULL && spares_workers)
    fl_worker_cache_hand_over (self->workers);
  g_clear_pointer (&self->workers, fl_worker_cache_unref);
  g_clear_pointer (&self->sensors, fl_sensor_monitor_free);
  g_clear_pointer (&self->ever_wrong, g_bytes_unref);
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
  return fl_worker_build (self->source->worker, FL_PROGRAM_PLANTED, source,
                          fl_device_info_get_options (self->device), error);
}

/* For a check whose cells are the picture's pixels. */
typedef struct {
  const guint8 *grades;
  guint8 *ever_wrong;
} Marking;

FL_VECTORISED static void
mark_wrong_cells (gsize begin, gsize end, gpointer data)
{
  const guint8 *restrict grades = ((const Marking *) data)->grades;
  guint8 *restrict ever_wrong = ((const Marking *) data)->ever_wrong;

  for (gsize cell = begin; cell < end; cell++)
    ever_wrong[cell] |= grades[cell] == FL_GRADE_WRONG;
}

/* Earlier frames share the old mask, so the changes go into a new copy. */
static void
mark_wrong_pixels (FlRun *self, const FlFrame *frame)
{
  gsize width = self->source->simulation->picture_width;
  gsize size_bytes = width * self->source->simulation->picture_height;
  g_autoptr (GBytes) before = g_steal_pointer (&self->ever_wrong);
  FlShown expected = fl_frame_get_shown (frame, FALSE);
  guint8 *ever_wrong;

  self->ever_wrong = fl_pool_take (self->pool, size_bytes, NULL);
  ever_wrong = fl_block_data (self->ever_wrong);
  if (before != NULL)
    fl_memory_copy (ever_wrong, fl_block_data (before), size_bytes);
  else
    memset (ever_wrong, 0, size_bytes);

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (check->diff.cells_wrong > 0 && fl_frame_shows_cell_for_pixel (frame, check)) {
      Marking marking = { .grades = fl_block_data (check->diff.grades), .ever_wrong = ever_wrong };

      fl_parallel_for (size_bytes, TASK_CELLS, mark_wrong_cells, &marking);
      continue;
    }
    FL_DIFF_FOREACH (cell, &check->diff, FL_GRADE_WRONG) {
      FlPixel pixel = fl_frame_locate (frame, &expected, check, cell);

      ever_wrong[pixel.y * width + pixel.x] = 1;
    }
  }
}

/* Before the frame is counted. */
static void
read_sensors (FlRun *self, FlFrame *frame)
{
  FlSensorReading first_error = self->totals.sensors.first_error;
  gboolean is_first_error = frame->cells_wrong > 0 && self->totals.cells_wrong == 0;

  frame->sensors = fl_sensor_monitor_get_reading (self->sensors);
  self->totals.sensors = fl_sensor_monitor_get_summary (self->sensors);
  self->totals.sensors.first_error = is_first_error ? frame->sensors : first_error;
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
  if (fl_basis_is_known (&frame->basis))
    totals->basis = frame->basis;
  if (frame->cells_wrong == 0)
    return;
  totals->frames_wrong++;
  totals->most_cells_wrong = MAX (totals->most_cells_wrong, frame->cells_wrong);
  if (totals->first_bad_frame == 0)
    totals->first_bad_frame = frame->number;
}

static void
take_kernel_check (FlRun *self, FlKernelCheck *check)
{
  if (check == NULL || check == self->kernel_check)
    return;
  g_clear_pointer (&self->kernel_check, fl_kernel_check_unref);
  self->kernel_check = fl_kernel_check_ref (check);
  self->totals.kernel = check->summary;
}

static void
start_check (FlRun *self, const FlFrame *frame, const GError *error)
{
  g_clear_pointer (&self->check_job, fl_check_job_free);
  self->checked_task = self->source->check_task;
  self->check_job =
      fl_check_job_start (&(FlCheckJobInput){ .device = self->device,
                                              .options = &self->options,
                                              .cancellable = self->source->cancellable,
                                              .task = self->source->check_task,
                                              .frame = frame,
                                              .error = error });
}

static void
add_kernel_check (FlRun *self, FlFrame *frame)
{
  gboolean waits = self->options.check_timing == FL_CHECK_AT_ONCE;
  gboolean is_settled;

  if (self->check_job != NULL)
    take_kernel_check (self, fl_check_job_peek (self->check_job));
  /* A later frame of a simulation cannot undo a fault. */
  is_settled = self->totals.kernel.state == FL_KERNEL_FAULTY;
  if (self->source->check_task != self->checked_task && !is_settled)
    start_check (self, frame, NULL);
  if (self->check_job != NULL && waits)
    take_kernel_check (self, fl_check_job_wait (self->check_job));
  if (self->kernel_check != NULL)
    fl_frame_set_kernel_check (frame, self->kernel_check);
}

FlKernelCheck *
fl_run_finish_check (FlRun *self, const GError *error)
{
  if (self->check_job == NULL && self->source->check_task != NULL && fl_error_is_symptom (error))
    start_check (self, NULL, error);
  if (self->check_job != NULL)
    take_kernel_check (self, fl_check_job_wait (self->check_job));
  return self->kernel_check;
}

FlFrame *
fl_run_advance (FlRun *self, FlPace pace, GError **error)
{
  g_autoptr (FlFrame) frame = fl_frame_new (self->source->simulation, self->device);
  gint64 start_us;
  gboolean finished;

  if (!build_plant (self, error))
    return NULL;
  start_us = g_get_monotonic_time ();
  finished = self->source->advance (self->source, frame, pace, error);
  read_sensors (self, frame);
  /* Wrong cells count even if the driver fails later in their frame. */
  count_frame (self, frame);
  if (finished && frame->cells_wrong > 0)
    mark_wrong_pixels (self, frame);
  self->totals.seconds += (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  if (!finished)
    return NULL;

  self->totals.frames_checked++;
  self->totals.bytes_tested = frame->progress.bytes_tested;
  self->totals.bytes_moved = frame->progress.bytes_moved;
  frame->totals = self->totals;
  frame->ever_wrong = self->ever_wrong != NULL ? g_bytes_ref (self->ever_wrong) : NULL;
  add_kernel_check (self, frame);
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
  fl_sensor_monitor_reset (self->sensors);
  reset_totals (self);
  if (self->source->forget != NULL)
    self->source->forget (self->source);
  g_clear_pointer (&self->ever_wrong, g_bytes_unref);
}

void
fl_run_set_plant (FlRun *self, FlPlant plant)
{
  if (plant == self->source->plant ||
      !fl_workload_takes_plant (self->options.config.workload, plant))
    return;
  self->source->plant = plant;
  g_debug ("The planted fault is now: %s", fl_plant_choices[plant].id);
  fl_run_clear_findings (self);
}

void
fl_run_point (FlRun *self, FlPointerAction action, FlPixel pixel)
{
  const FlWorkload *workload = self->options.config.workload;

  pixel.x = MIN (pixel.x, self->source->simulation->picture_width - 1);
  pixel.y = MIN (pixel.y, self->source->simulation->picture_height - 1);
  if (workload->point != NULL)
    workload->point (self->source->simulation, action, pixel);
}

void
fl_run_time_stages (FlRun *self, double *stage_seconds)
{
  self->source->stage_seconds = stage_seconds;
}

gsize
fl_run_get_pool_size (FlRun *self)
{
  return fl_pool_get_size (self->pool) +
         fl_pool_get_size (fl_worker_get_pool (self->source->worker));
}
