#include "fl-scenario-check.h"

#include "fl-buffer-frame.h"
#include "fl-parallel.h"
#include "fl-scenario-submit.h"

/* While faults keep coming, a head start would only be thrown away again. */
#define CLEAN_STEPS_BEFORE_RUNNING_AHEAD 4

/* NULL if they are not known. */
static GBytes *
get_contents_before (const FlScenarioSource *self, const FlFlight *flight, guint index)
{
  if (fl_buffer_is_supplied_anew (fl_case_buffer (self->work, index)))
    return flight->diffs[index].expected;
  return self->known[index];
}

/* While faults keep coming, each of them makes the device need it again. */
static void
forget_if_made_on_demand (FlScenarioSource *self, guint index)
{
  if (fl_buffer_is_made_on_demand (fl_case_buffer (self->work, index)) &&
      self->steps_held_back == 0)
    g_clear_pointer (&self->known[index], g_bytes_unref);
}

static gboolean
take_expected (FlScenarioSource *self, const FlOutput *output, FlDiff *diff, GError **error)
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
prepare_reference (FlScenarioSource *self, FlFlight *flight, const FlFlight *unchecked,
                   GError **error)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlOutput *output = fl_step_find_output (flight->step, i);
    GBytes *before;

    if (fl_step_uses_buffer (flight->step, i) && !fl_scenario_recall (self, i, error))
      return FALSE;
    before = get_contents_before (self, flight, i);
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
run_reference (FlScenarioSource *self, const FlFlight *flight)
{
  self->scenario->reference (self->source.simulation, flight->step, self->reference_buffers);
}

static gboolean
awaits_comparison (const FlDiff *diff)
{
  return diff->actual != NULL && diff->buffer == NULL;
}

static void
compare_buffer (FlScenarioSource *self, FlFlight *flight, guint index)
{
  FlDiff *diff = &flight->diffs[index];

  diff->buffer = fl_case_buffer (self->work, index);
  if (diff->expected == NULL)
    diff->expected = g_bytes_ref (self->known[index]);
  fl_diff_compute (diff, self->source.pool);
}

static void
compare_rest (FlScenarioSource *self, FlFlight *flight)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (awaits_comparison (&flight->diffs[i]))
      compare_buffer (self, flight, i);
}

/* An intact input gives its block back at once. */
static gboolean
compare_inputs (FlScenarioSource *self, FlFlight *flight, GError **error)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    FlDiff *diff = &flight->diffs[i];

    if (!awaits_comparison (diff) || fl_step_find_output (flight->step, i) != NULL)
      continue;
    if (!fl_scenario_recall (self, i, error))
      return FALSE;
    compare_buffer (self, flight, i);
    if (diff->grades == NULL && !fl_buffer_is_supplied_anew (diff->buffer))
      fl_diff_clear (diff);
    forget_if_made_on_demand (self, i);
  }
  return TRUE;
}

gboolean
fl_scenario_check_oldest_inputs (FlScenarioSource *self, GError **error)
{
  FlFlight *flight = fl_scenario_flight_at (self, 0);
  guint64 ticket = flight->inputs_ticket != 0 ? flight->inputs_ticket : flight->ticket;

  return fl_worker_wait (self->source.worker, ticket, error) &&
         compare_inputs (self, flight, error) &&
         fl_scenario_end_stage (self, FL_STAGE_COMPARE, error);
}

static gboolean
can_confirm (const FlScenarioSource *self, const FlStep *step)
{
  for (guint i = 0; i < step->outputs->len; i++)
    if (g_array_index (step->outputs, FlOutput, i).allowance != FL_ALLOWANCE_NONE)
      return FALSE;
  return self->scenario->confirm != NULL;
}

/* If the scenario confirms the outputs, they are their own expected values. */
static gboolean
confirm_outputs (FlScenarioSource *self, FlFlight *flight)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    GBytes *before = get_contents_before (self, flight, i);
    FlReferenceBuffer *planes = &self->reference_buffers[i];

    *planes = (FlReferenceBuffer){ .before = before != NULL ? fl_block_data (before) : NULL };
    if (fl_step_find_output (flight->step, i) != NULL)
      planes->actual = fl_block_data (flight->diffs[i].actual);
  }
  if (!self->scenario->confirm (self->source.simulation, flight->step, self->reference_buffers))
    return FALSE;
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (fl_step_find_output (flight->step, i) != NULL)
      flight->diffs[i].expected = g_bytes_ref (flight->diffs[i].actual);
  return TRUE;
}

static gboolean
find_expected (FlScenarioSource *self, FlFlight *flight, GError **error)
{
  if (can_confirm (self, flight->step)) {
    if (!fl_scenario_check_oldest_inputs (self, error) ||
        !fl_worker_wait (self->source.worker, flight->ticket, error))
      return FALSE;
    if (confirm_outputs (self, flight))
      return TRUE;
  }
  if (!prepare_reference (self, flight, NULL, error))
    return FALSE;
  run_reference (self, flight);
  return TRUE;
}

static void
compare_or_compute_next (gsize task, gsize end, gpointer data)
{
  if (task == 0)
    run_reference (data, fl_scenario_flight_at (data, 1));
  else
    compare_rest (data, fl_scenario_flight_at (data, 0));
}

/* With every flight in use, the next step's reference runs beside this step's comparison. */
static gboolean
compare_oldest (FlScenarioSource *self, GError **error)
{
  FlFlight *flight = fl_scenario_flight_at (self, 0);

  if (!flight->has_expected && !find_expected (self, flight, error))
    return FALSE;
  if (!fl_scenario_end_stage (self, FL_STAGE_REFERENCE, error) ||
      !fl_worker_wait (self->source.worker, flight->ticket, error))
    return FALSE;

  if (self->n_submitted < FL_SCENARIO_FLIGHTS ||
      can_confirm (self, fl_scenario_flight_at (self, 1)->step))
    compare_rest (self, flight);
  else if (prepare_reference (self, fl_scenario_flight_at (self, 1), flight, error))
    fl_parallel_for (2, 1, compare_or_compute_next, self);
  else
    return FALSE;
  return TRUE;
}

static void
record_check (FlScenarioSource *self, FlFlight *flight, guint index, FlFrame *frame)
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
note_step (const FlScenarioSource *self, const FlFlight *flight)
{
  FlCase *work = fl_case_copy (self->work);

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlOutput *output = fl_step_find_output (flight->step, i);
    FlBuffer *buffer = fl_case_buffer (work, i);
    gboolean defined =
        fl_step_uses_buffer (flight->step, i) && (output == NULL || !output->poisoned);
    gboolean is_kept = defined && !fl_buffer_is_made_on_demand (buffer);

    fl_buffer_set_contents (buffer, is_kept ? get_contents_before (self, flight, i) : NULL);
    buffer->supplied = buffer->supplied && defined;
    buffer->use = output != NULL ? FL_USE_OUTPUT : FL_USE_INPUT;
  }
  for (guint i = 0; i < flight->step->n_launches; i++)
    g_ptr_array_add (work->launches, fl_launch_copy (fl_step_launch (flight->step, i)));
  for (guint i = 0; i < flight->planted->len; i++)
    g_ptr_array_add (work->launches, fl_launch_copy (g_ptr_array_index (flight->planted, i)));
  return work;
}

gboolean
fl_scenario_check_oldest (FlScenarioSource *self, FlFrame *frame, GError **error)
{
  FlFlight *flight = fl_scenario_flight_at (self, 0);
  guint64 wrong_before = frame->cells_wrong;

  if (wrong_before == 0) {
    g_clear_pointer (&frame->work, fl_case_unref);
    frame->work = note_step (self, flight);
  }
  if (!compare_oldest (self, error))
    return FALSE;
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (flight->diffs[i].buffer != NULL)
      record_check (self, flight, i, frame);

  frame->number = flight->step->frame;
  if (wrong_before == 0) {
    frame->shown_step = flight->step->index;
    memcpy (frame->notes, flight->step->notes, sizeof frame->notes);
  }
  flight->has_expected = FALSE;
  self->oldest = (self->oldest + 1) % FL_SCENARIO_FLIGHTS;
  self->n_planned--;
  self->n_submitted--;

  if (frame->cells_wrong > wrong_before) {
    self->has_found_fault = TRUE;
    self->steps_held_back = CLEAN_STEPS_BEFORE_RUNNING_AHEAD;
    if (!fl_scenario_rewind (self, error))
      return FALSE;
  } else if (self->steps_held_back > 0) {
    self->steps_held_back--;
    for (guint i = 0; i < self->work->buffers->len; i++)
      forget_if_made_on_demand (self, i);
  }
  return fl_scenario_end_stage (self, FL_STAGE_COMPARE, error);
}
