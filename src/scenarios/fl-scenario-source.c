/* Each step is checked from the device's own state before it, so nothing drifts. While the CPU
 * checks one step, the device runs the next; after a bad step, that head start is thrown away and
 * run again from the expected values, so that a fault does not smear into later frames. */
#include "fl-scenario-source.h"

#include "fl-parallel.h"
#include "fl-scenario.h"

/* One step is computed, one is read back, and one is checked. */
#define FLIGHTS 3

/* A damaged constant spoils results at once, so reading it back now and then is enough. */
#define FRAMES_BETWEEN_AUDITS 64

/* While faults keep coming, a head start would only be thrown away again. */
#define CLEAN_STEPS_BEFORE_RUNNING_AHEAD 4

/* A step on its way through the device. */
typedef struct {
  FlStep *step;
  FlPlant plant;
  GPtrArray *planted; /* FlLaunch */
  guint64 ticket;
  gboolean has_expected;
  FlDiff diffs[FL_MAX_BUFFERS]; /* Those with actual values are being read back. */
} Flight;

typedef struct {
  FlFrameSource source;
  const FlScenarioType *scenario;
  const FlCase *work;

  Flight flights[FLIGHTS]; /* A ring; of those planned from the oldest on, some are submitted. */
  guint oldest;
  guint n_planned;
  guint n_submitted;
  guint64 next_frame;
  guint next_index;
  guint steps_held_back;

  GBytes *known[FL_MAX_BUFFERS];  /* What each buffer should hold after the last checked step. */
  gboolean stale[FL_MAX_BUFFERS]; /* The device holds something else. */
  FlReferenceBuffer reference_buffers[FL_MAX_BUFFERS];
  gint64 stage_start_us;
} ScenarioSource;

static Flight *
flight_at (ScenarioSource *self, guint position)
{
  return &self->flights[(self->oldest + position) % FLIGHTS];
}

static gboolean
end_stage (ScenarioSource *self, FlStage stage, GError **error)
{
  gint64 now_us;

  if (self->source.stage_seconds == NULL)
    return TRUE;
  if (!fl_worker_finish (self->source.worker, error))
    return FALSE;
  now_us = g_get_monotonic_time ();
  self->source.stage_seconds[stage] += (double) (now_us - self->stage_start_us) / G_USEC_PER_SEC;
  self->stage_start_us = now_us;
  return TRUE;
}

static void
plan_step (ScenarioSource *self)
{
  FlStep *step = flight_at (self, self->n_planned++)->step;

  fl_step_reset (step, self->next_frame, self->next_index);
  self->scenario->plan (self->source.simulation, step);
  self->next_frame += step->ends_frame;
  self->next_index = step->ends_frame ? 0 : self->next_index + 1;
}

/* What was sent is also what the buffer should still hold after the step. */
static gboolean
supply (ScenarioSource *self, Flight *flight, guint index, GError **error)
{
  const FlSimulation *simulation = self->source.simulation;
  GBytes *block = fl_pool_take (fl_worker_get_pool (self->source.worker),
                                fl_buffer_size (fl_case_buffer (self->work, index)), error);

  if (block == NULL)
    return FALSE;
  flight->diffs[index].expected = block;
  self->scenario->supply (simulation, flight->step, index, fl_block_data (block));
  return fl_worker_write (self->source.worker, index, 0, block, error);
}

static gboolean
prepare_buffers (ScenarioSource *self, Flight *flight, GError **error)
{
  const FlStep *step = flight->step;

  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->work, i);
    const FlOutput *output = fl_step_find_output (step, i);

    if (!fl_step_uses_buffer (step, i))
      continue;
    if (buffer->supplied && !supply (self, flight, i, error))
      return FALSE;
    if (output != NULL && output->poisoned)
      fl_worker_fill_with (self->source.worker, i, fl_buffer_size (buffer), buffer->element,
                           fl_element_poison (buffer->element));
    else if (self->stale[i] && self->known[i] != NULL &&
             !fl_worker_write (self->source.worker, i, 0, self->known[i], error))
      return FALSE;
    self->stale[i] = FALSE;
  }
  return TRUE;
}

/* Inputs are read again, since a step may round away a bit that flipped before it. Shown outputs
 * go last: the next step only reads them, so it need not wait until they have arrived. */
static gboolean
read_back (ScenarioSource *self, Flight *flight, GError **error)
{
  for (int shown = FALSE; shown <= TRUE; shown++)
    for (guint i = 0; i < self->work->buffers->len; i++) {
      const FlBuffer *buffer = fl_case_buffer (self->work, i);
      const FlOutput *output = fl_step_find_output (flight->step, i);

      if ((output != NULL && output->shown) != shown || !fl_step_uses_buffer (flight->step, i) ||
          (buffer->constant && (flight->step->frame - 1) % FRAMES_BETWEEN_AUDITS != 0))
        continue;
      flight->diffs[i].actual =
          fl_worker_read (self->source.worker, i, 0, fl_buffer_size (buffer), error);
      if (flight->diffs[i].actual == NULL)
        return FALSE;
    }
  return TRUE;
}

static void
plan_plant (ScenarioSource *self, Flight *flight)
{
  const FlSimulation *simulation = self->source.simulation;

  g_ptr_array_set_size (flight->planted, 0);
  if (flight->plant == FL_PLANT_NONE || !flight->step->ends_frame)
    return;
  for (guint i = 0; i < (flight->plant == FL_PLANT_RACE ? flight->step->n_launches : 1); i++) {
    FlLaunch *launch = fl_launch_copy (fl_step_launch (flight->step, i));

    if (flight->plant == FL_PLANT_RACE)
      launch->kernel = self->scenario->workload.racy_kernel;
    else
      fl_plant_plan (flight->plant, simulation, flight->step, launch);
    launch->planted = TRUE;
    g_ptr_array_add (flight->planted, launch);
  }
}

static gboolean
submit_step (ScenarioSource *self, GError **error)
{
  Flight *flight;

  if (self->n_submitted == self->n_planned)
    plan_step (self);
  flight = flight_at (self, self->n_submitted++);
  flight->plant = self->source.plant;

  if (!prepare_buffers (self, flight, error))
    return FALSE;
  for (guint i = 0; i < flight->step->n_launches; i++)
    fl_worker_launch (self->source.worker, fl_step_launch (flight->step, i));
  plan_plant (self, flight);
  for (guint i = 0; i < flight->planted->len; i++)
    fl_worker_launch (self->source.worker, g_ptr_array_index (flight->planted, i));
  if (!end_stage (self, FL_STAGE_DEVICE, error) || !read_back (self, flight, error))
    return FALSE;
  flight->ticket = fl_worker_submit (self->source.worker);
  return end_stage (self, FL_STAGE_READ_BACK, error);
}

static void
drop_results (Flight *flight)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++) {
    fl_diff_clear (&flight->diffs[i]);
    flight->diffs[i] = (FlDiff){ 0 };
  }
  flight->has_expected = FALSE;
}

/* Steps that were submitted stay planned, and will run again on restored buffers. */
static gboolean
rewind_device (ScenarioSource *self, GError **error)
{
  if (!fl_worker_finish (self->source.worker, error))
    return FALSE;
  while (self->n_submitted > 0)
    drop_results (flight_at (self, --self->n_submitted));
  for (guint i = 0; i < self->work->buffers->len; i++)
    self->stale[i] = TRUE;
  return TRUE;
}

static gboolean
take_expected (ScenarioSource *self, const FlOutput *output, FlDiff *diff, GError **error)
{
  FlReferenceBuffer *planes = &self->reference_buffers[output->buffer];
  gsize size_bytes = fl_buffer_size (fl_case_buffer (self->work, output->buffer));

  /* From the shared pool, so that restoring the device from it needs no copy. */
  diff->expected = fl_pool_take (fl_worker_get_pool (self->source.worker), size_bytes, error);
  if (diff->expected == NULL)
    return FALSE;
  planes->expected = fl_block_data (diff->expected);
  diff->allowance = output->allowance;
  for (guint i = 0; i < 2 && output->allowance != FL_ALLOWANCE_NONE; i++) {
    diff->permitted[i] = fl_pool_take (self->source.pool, size_bytes, NULL);
    planes->permitted[i] = fl_block_data (diff->permitted[i]);
  }
  return TRUE;
}

/* @unchecked is the flight before, if its outputs are taken on trust while they are compared. */
static gboolean
prepare_reference (ScenarioSource *self, Flight *flight, const Flight *unchecked, GError **error)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlOutput *output = fl_step_find_output (flight->step, i);
    GBytes *before =
        fl_case_buffer (self->work, i)->supplied ? flight->diffs[i].expected : self->known[i];

    if (unchecked != NULL && fl_step_find_output (unchecked->step, i) != NULL)
      before = unchecked->diffs[i].actual;
    if (output != NULL && output->poisoned)
      before = NULL;
    if (before == NULL && unchecked == NULL)
      g_clear_pointer (&self->known[i], g_bytes_unref);
    self->reference_buffers[i] =
        (FlReferenceBuffer){ before != NULL ? fl_block_data (before) : NULL };
    if (output != NULL && !take_expected (self, output, &flight->diffs[i], error))
      return FALSE;
  }
  flight->has_expected = TRUE;
  return TRUE;
}

static void
run_reference (ScenarioSource *self, const Flight *flight)
{
  self->scenario->reference (self->source.simulation, flight->step, self->reference_buffers);
}

static void
compare (ScenarioSource *self, Flight *flight)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    FlDiff *diff = &flight->diffs[i];

    if (diff->actual == NULL)
      continue;
    diff->buffer = fl_case_buffer (self->work, i);
    if (diff->expected == NULL)
      diff->expected = g_bytes_ref (self->known[i]);
    fl_diff_compute (diff, self->source.pool);
  }
}

static void
compare_or_compute_next (gsize task, gsize end, gpointer data)
{
  if (task == 0)
    run_reference (data, flight_at (data, 1));
  else
    compare (data, flight_at (data, 0));
}

/* With every flight in use, the next step's reference runs beside this step's comparison. */
static gboolean
compare_oldest (ScenarioSource *self, GError **error)
{
  Flight *flight = flight_at (self, 0);

  if (!flight->has_expected) {
    if (!prepare_reference (self, flight, NULL, error))
      return FALSE;
    run_reference (self, flight);
  }
  if (!end_stage (self, FL_STAGE_REFERENCE, error) ||
      !fl_worker_wait (self->source.worker, flight->ticket, error))
    return FALSE;

  if (self->n_submitted < FLIGHTS)
    compare (self, flight);
  else if (prepare_reference (self, flight_at (self, 1), flight, error))
    fl_parallel_for (2, 1, compare_or_compute_next, self);
  else
    return FALSE;
  return TRUE;
}

static void
record_check (ScenarioSource *self, Flight *flight, guint index, FlFrame *frame)
{
  const FlOutput *output = fl_step_find_output (flight->step, index);
  FlCheck check = { .diff = flight->diffs[index],
                    .buffer = index,
                    .step = flight->step->index,
                    .step_label = flight->step->label,
                    .is_input = output == NULL };

  flight->diffs[index] = (FlDiff){ 0 };
  if (output != NULL) {
    check.shown = output->shown;
    check.owners = output->owners;
    g_clear_pointer (&self->known[index], g_bytes_unref);
    self->known[index] =
        g_bytes_ref (check.diff.cells_wrong > 0 ? check.diff.expected : check.diff.actual);
  }
  fl_frame_add_check (frame, &check);
}

/* Only references are taken, so keeping this costs no copy of any buffer. */
static FlCase *
note_step (const ScenarioSource *self, const Flight *flight)
{
  FlCase *work = fl_case_copy (self->work);

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlOutput *output = fl_step_find_output (flight->step, i);
    FlBuffer *buffer = fl_case_buffer (work, i);
    GBytes *before = buffer->supplied ? flight->diffs[i].expected : self->known[i];
    gboolean defined =
        fl_step_uses_buffer (flight->step, i) && (output == NULL || !output->poisoned);

    fl_buffer_set_contents (buffer, defined ? before : NULL);
    buffer->use = output != NULL ? FL_USE_OUTPUT : FL_USE_INPUT;
  }
  for (guint i = 0; i < flight->step->n_launches; i++)
    g_ptr_array_add (work->launches, fl_launch_copy (fl_step_launch (flight->step, i)));
  for (guint i = 0; i < flight->planted->len; i++)
    g_ptr_array_add (work->launches, fl_launch_copy (g_ptr_array_index (flight->planted, i)));
  return work;
}

static gboolean
check_oldest (ScenarioSource *self, FlFrame *frame, GError **error)
{
  Flight *flight = flight_at (self, 0);
  guint64 wrong_before = frame->cells_wrong;

  if (wrong_before == 0) {
    g_clear_pointer (&frame->work, fl_case_unref);
    frame->work = note_step (self, flight);
  }
  if (!compare_oldest (self, error))
    return FALSE;
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (flight->diffs[i].actual != NULL)
      record_check (self, flight, i, frame);

  frame->number = flight->step->frame;
  if (wrong_before == 0) {
    frame->shown_step = flight->step->index;
    memcpy (frame->notes, flight->step->notes, sizeof frame->notes);
  }
  flight->has_expected = FALSE;
  self->oldest = (self->oldest + 1) % FLIGHTS;
  self->n_planned--;
  self->n_submitted--;

  if (frame->cells_wrong > wrong_before) {
    self->steps_held_back = CLEAN_STEPS_BEFORE_RUNNING_AHEAD;
    if (!rewind_device (self, error))
      return FALSE;
  } else if (self->steps_held_back > 0) {
    self->steps_held_back--;
  }
  return end_stage (self, FL_STAGE_COMPARE, error);
}

/* A device that shares the processor's cores gains nothing from a third flight. */
static guint
choose_depth (const ScenarioSource *self, FlPace pace, gboolean ends_frame)
{
  if (self->steps_held_back > 0 || self->source.stage_seconds != NULL ||
      (pace == FL_PACE_LAST && ends_frame))
    return 1;
  return pace == FL_PACE_FULL && !self->source.device->shares_host_memory ? FLIGHTS : 2;
}

static gboolean
advance (FlFrameSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  ScenarioSource *self = (ScenarioSource *) source;
  gboolean ends_frame;

  if (self->n_submitted > 0 && flight_at (self, 0)->plant != source->plant &&
      !rewind_device (self, error))
    return FALSE;

  do {
    self->stage_start_us = g_get_monotonic_time ();
    if (self->n_submitted == 0 && !submit_step (self, error))
      return FALSE;
    ends_frame = flight_at (self, 0)->step->ends_frame;
    while (self->n_submitted < choose_depth (self, pace, ends_frame))
      if (!submit_step (self, error))
        return FALSE;
    if (!check_oldest (self, frame, error))
      return FALSE;
  } while (!ends_frame);
  return TRUE;
}

static void
scenario_source_free (FlFrameSource *source)
{
  ScenarioSource *self = (ScenarioSource *) source;

  fl_frame_source_close (source);
  for (guint i = 0; i < FLIGHTS; i++) {
    drop_results (&self->flights[i]);
    fl_step_free (self->flights[i].step);
    g_ptr_array_unref (self->flights[i].planted);
  }
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    g_clear_pointer (&self->known[i], g_bytes_unref);

  g_free (self);
}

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
allocate_buffers (ScenarioSource *self, GError **error)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->work, i);

    fl_worker_allocate (self->source.worker, i, buffer->name, fl_buffer_size (buffer));
    self->known[i] = fl_bytes_ref (buffer->contents);
    self->stale[i] = TRUE;
  }
  return fl_worker_finish (self->source.worker, error);
}

FlFrameSource *
fl_scenario_source_new (const FlRunOptions *options, const FlDeviceInfo *device,
                        const FlWaitOptions *wait, GError **error)
{
  ScenarioSource *self = g_new0 (ScenarioSource, 1);

  self->source.advance = advance;
  self->source.free = scenario_source_free;
  self->source.first_totals.relaxed_maths = relaxes_maths (options->build_options);
  self->next_frame = 1;
  for (guint i = 0; i < FLIGHTS; i++) {
    self->flights[i].step = fl_step_new ();
    self->flights[i].planted = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_launch_free);
  }

  if (fl_frame_source_open (&self->source, options, device, wait, error)) {
    self->scenario = fl_scenario_of (self->source.simulation);
    self->work = self->source.simulation->work;
    if (allocate_buffers (self, error))
      return &self->source;
  }
  scenario_source_free (&self->source);
  return NULL;
}
