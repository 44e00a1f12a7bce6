#include "fl-scenario-submit.h"

#include "fl-buffer-frame.h"

/* A damaged constant spoils results at once, so reading it back now and then is enough. */
#define FRAMES_BETWEEN_AUDITS 64

/* The steps in flight take as many blocks as two frames. Besides them, one frame is on the screen
 * and one is on its way there. */
#define FRAMES_IN_MEMORY 4
#define LEAST_AWAITED_BYTES ((gsize) 32 << 20)
#define USUAL_WAIT_US 500
#define LONGEST_WAIT_US (250 * G_TIME_SPAN_MILLISECOND)

gboolean
fl_scenario_end_stage (FlScenarioSource *self, FlStage stage, GError **error)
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
plan_step (FlScenarioSource *self)
{
  FlStep *step = fl_scenario_flight_at (self, self->n_planned++)->step;

  fl_step_reset (step, self->next_frame, self->next_index);
  self->scenario->plan (self->source.simulation, step);
  self->next_frame += step->ends_frame;
  self->next_index = step->ends_frame ? 0 : self->next_index + 1;
}

/* What was sent is also what the buffer should still hold after the step. */
static gboolean
supply (FlScenarioSource *self, FlFlight *flight, guint index, GError **error)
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

gboolean
fl_scenario_recall (FlScenarioSource *self, guint index, GError **error)
{
  const FlBuffer *buffer = fl_case_buffer (self->work, index);

  if (self->known[index] != NULL || !fl_buffer_is_made_on_demand (buffer))
    return TRUE;
  self->known[index] =
      fl_pool_take (fl_worker_get_pool (self->source.worker), fl_buffer_size (buffer), error);
  if (self->known[index] == NULL)
    return FALSE;
  self->scenario->supply (self->source.simulation, NULL, index, fl_block_data (self->known[index]));
  return TRUE;
}

static gboolean
restore (FlScenarioSource *self, guint index, GError **error)
{
  if (!fl_scenario_recall (self, index, error))
    return FALSE;
  return self->known[index] == NULL ||
         fl_worker_write (self->source.worker, index, 0, self->known[index], error);
}

static gboolean
prepare_buffers (FlScenarioSource *self, FlFlight *flight, GError **error)
{
  const FlStep *step = flight->step;

  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->work, i);
    const FlOutput *output = fl_step_find_output (step, i);

    if (!fl_step_uses_buffer (step, i))
      continue;
    if (fl_buffer_is_supplied_anew (buffer) && !supply (self, flight, i, error))
      return FALSE;
    if (output != NULL && output->poisoned)
      fl_worker_fill_with (self->source.worker, i, fl_buffer_size (buffer), buffer->element,
                           fl_element_poison (buffer->element));
    else if (self->stale[i] && !restore (self, i, error))
      return FALSE;
    self->stale[i] = FALSE;
  }
  return TRUE;
}

static guint
count_blocks_per_frame (const FlScenarioSource *self, gsize size_bytes)
{
  guint count = 0;

  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->work, i);

    count += !buffer->constant && fl_buffer_size (buffer) == size_bytes;
  }
  return count;
}

/* Frames on their way to the screen hold blocks too, and a pool never shrinks. So that one slow
 * moment of the window does not cost memory for good, the run waits for those to come back. If it
 * has to wait often, or has found a fault, frames are being kept, and it takes more. */
static void
wait_for_block (FlScenarioSource *self, gsize size_bytes)
{
  guint most_blocks = FRAMES_IN_MEMORY * count_blocks_per_frame (self, size_bytes);
  gint64 start_us = g_get_monotonic_time ();

  if (size_bytes < LEAST_AWAITED_BYTES || most_blocks == 0 || self->has_found_fault ||
      !fl_scenario_spares_memory (self))
    return;
  if (fl_pool_wait_for_room (fl_worker_get_pool (self->source.worker), size_bytes, most_blocks,
                             LONGEST_WAIT_US - self->waited_us)) {
    self->waited_us += g_get_monotonic_time () - start_us;
    self->waited_us = MAX (self->waited_us - USUAL_WAIT_US, 0);
    return;
  }
  g_debug ("Blocks of %" G_GSIZE_FORMAT " bytes come back late, so the run takes another",
           size_bytes);
  self->waited_us = 0;
}

/* Reads back either the step's shown outputs, or all else that it uses. */
static gboolean
read_buffers (FlScenarioSource *self, FlFlight *flight, gboolean shown, GError **error)
{
  gboolean is_audit = (flight->step->frame - 1) % FRAMES_BETWEEN_AUDITS == 0;

  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->work, i);
    const FlOutput *output = fl_step_find_output (flight->step, i);
    gboolean is_shown = output != NULL && output->shown;

    if (is_shown != shown || !fl_step_uses_buffer (flight->step, i) ||
        (buffer->constant && !is_audit))
      continue;
    wait_for_block (self, fl_buffer_size (buffer));
    flight->diffs[i].actual =
        fl_worker_read (self->source.worker, i, 0, fl_buffer_size (buffer), error);
    if (flight->diffs[i].actual == NULL)
      return FALSE;
  }
  return TRUE;
}

/* Inputs are read again, since a step may round away a bit that flipped before it. Shown outputs
 * go last: the next step only reads them, so it need not wait until they have arrived. */
static gboolean
read_back (FlScenarioSource *self, FlFlight *flight, GError **error)
{
  if (!read_buffers (self, flight, FALSE, error))
    return FALSE;
  if (fl_scenario_spares_memory (self))
    flight->inputs_ticket = fl_worker_submit (self->source.worker);
  return read_buffers (self, flight, TRUE, error);
}

static void
plan_plant (FlScenarioSource *self, FlFlight *flight)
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

gboolean
fl_scenario_submit_step (FlScenarioSource *self, GError **error)
{
  FlFlight *flight;

  if (self->n_submitted == self->n_planned)
    plan_step (self);
  flight = fl_scenario_flight_at (self, self->n_submitted++);
  flight->plant = self->source.plant;
  flight->inputs_ticket = 0;

  if (!prepare_buffers (self, flight, error))
    return FALSE;
  /* The blocks that took the first contents to the device can then bring them back. */
  if (flight->step->frame == 1 && !fl_worker_finish (self->source.worker, error))
    return FALSE;
  for (guint i = 0; i < flight->step->n_launches; i++)
    fl_worker_launch (self->source.worker, fl_step_launch (flight->step, i));
  plan_plant (self, flight);
  for (guint i = 0; i < flight->planted->len; i++)
    fl_worker_launch (self->source.worker, g_ptr_array_index (flight->planted, i));
  if (!fl_scenario_end_stage (self, FL_STAGE_DEVICE, error) || !read_back (self, flight, error))
    return FALSE;
  flight->ticket = fl_worker_submit (self->source.worker);
  return fl_scenario_end_stage (self, FL_STAGE_READ_BACK, error);
}

void
fl_flight_drop_results (FlFlight *flight)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++) {
    fl_diff_clear (&flight->diffs[i]);
    flight->diffs[i] = (FlDiff){ 0 };
  }
  flight->has_expected = FALSE;
}

gboolean
fl_scenario_rewind (FlScenarioSource *self, GError **error)
{
  if (!fl_worker_finish (self->source.worker, error))
    return FALSE;
  while (self->n_submitted > 0)
    fl_flight_drop_results (fl_scenario_flight_at (self, --self->n_submitted));
  for (guint i = 0; i < self->work->buffers->len; i++)
    self->stale[i] = TRUE;
  return TRUE;
}
