/* Each step is checked from the device's own state before it, so nothing drifts. While the CPU
 * checks one step, the device runs the next; after a bad step, that head start is thrown away and
 * run again from the expected values, so that a fault does not smear into later frames. */
#include "fl-source.h"

#define FLIGHTS 2

/* A damaged constant spoils results at once, so reading it back now and then is enough. */
#define FRAMES_BETWEEN_AUDITS 64

/* While faults keep coming, a head start would only be thrown away again. */
#define CLEAN_STEPS_BEFORE_RUNNING_AHEAD 4

/* A step on its way through the device. */
typedef struct {
  FlStep *step;
  FlPlant plant;
  guint64 ticket;
  GBytes *reads[FL_MAX_BUFFERS];
} Flight;

typedef struct {
  FlSource source;
  const FlCase *work;
  FlLaunch *planted_launch;

  Flight flights[FLIGHTS]; /* A ring; of those planned from the oldest on, some are submitted. */
  guint oldest;
  guint n_planned;
  guint n_submitted;
  guint64 next_frame;
  guint next_index;
  guint wary_steps;

  GBytes *known[FL_MAX_BUFFERS];  /* What each buffer should hold after the last judged step. */
  gboolean stale[FL_MAX_BUFFERS]; /* The device holds something else. */
  FlReferenceBuffer reference_buffers[FL_MAX_BUFFERS];
  FlDiff diffs[FL_MAX_BUFFERS]; /* Of the step being judged. */
  gint64 stage_start_us;
} Stepper;

static Flight *
flight_at (Stepper *self, guint position)
{
  return &self->flights[(self->oldest + position) % FLIGHTS];
}

static gboolean
end_stage (Stepper *self, FlStage stage, GError **error)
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
plan_step (Stepper *self)
{
  FlStep *step = flight_at (self, self->n_planned++)->step;

  fl_step_reset (step, self->next_frame, self->next_index);
  self->source.simulation->config.scenario->plan (self->source.simulation, step);
  self->next_frame += step->ends_frame;
  self->next_index = step->ends_frame ? 0 : self->next_index + 1;
}

static void
poison (Stepper *self, guint index)
{
  FlElement element = fl_case_buffer (self->work, index)->element;
  gsize size_bytes = fl_buffer_size (fl_case_buffer (self->work, index));
  /* CPU drivers fill one pattern at a time, so the longest that divides the buffer is fastest. */
  gsize pattern_size = MIN (size_bytes & -size_bytes, 128);
  guint64 bits = fl_element_poison (element);
  guint8 pattern[128];

  for (gsize at = 0; at < pattern_size; at += fl_element_size (element))
    memcpy (pattern + at, &bits, fl_element_size (element));
  fl_worker_fill (self->source.worker, index, pattern, pattern_size);
}

static gboolean
prepare_buffers (Stepper *self, const FlStep *step, GError **error)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlOutput *output = fl_step_find_output (step, i);

    if (!fl_step_uses_buffer (step, i))
      continue;
    if (output != NULL && output->poisoned)
      poison (self, i);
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
read_back (Stepper *self, Flight *flight, GError **error)
{
  for (int shown = FALSE; shown <= TRUE; shown++)
    for (guint i = 0; i < self->work->buffers->len; i++) {
      const FlBuffer *buffer = fl_case_buffer (self->work, i);
      const FlOutput *output = fl_step_find_output (flight->step, i);

      if ((output != NULL && output->shown) != shown || !fl_step_uses_buffer (flight->step, i) ||
          (buffer->constant && (flight->step->frame - 1) % FRAMES_BETWEEN_AUDITS != 0))
        continue;
      flight->reads[i] = fl_worker_read (self->source.worker, i, 0, fl_buffer_size (buffer), error);
      if (flight->reads[i] == NULL)
        return FALSE;
    }
  return TRUE;
}

static gboolean
submit_step (Stepper *self, GError **error)
{
  Flight *flight;

  if (self->n_submitted == self->n_planned)
    plan_step (self);
  flight = flight_at (self, self->n_submitted++);
  flight->plant = self->source.plant;

  if (!prepare_buffers (self, flight->step, error))
    return FALSE;
  for (guint i = 0; i < flight->step->n_launches; i++)
    fl_worker_launch (self->source.worker, fl_step_launch (flight->step, i));
  if (flight->plant != FL_PLANT_NONE && flight->step->ends_frame) {
    fl_plant_plan (flight->plant, self->source.simulation, flight->step, self->planted_launch);
    fl_worker_launch (self->source.worker, self->planted_launch);
  }
  if (!end_stage (self, FL_STAGE_DEVICE, error) || !read_back (self, flight, error))
    return FALSE;
  flight->ticket = fl_worker_submit (self->source.worker);
  return end_stage (self, FL_STAGE_READ_BACK, error);
}

static void
drop_reads (Flight *flight)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    g_clear_pointer (&flight->reads[i], g_bytes_unref);
}

/* Steps that were submitted stay planned, and will run again on restored buffers. */
static gboolean
rewind_device (Stepper *self, GError **error)
{
  if (!fl_worker_finish (self->source.worker, error))
    return FALSE;
  while (self->n_submitted > 0)
    drop_reads (flight_at (self, --self->n_submitted));
  for (guint i = 0; i < self->work->buffers->len; i++)
    self->stale[i] = TRUE;
  return TRUE;
}

static gboolean
take_expected (Stepper *self, const FlOutput *output, GError **error)
{
  FlDiff *diff = &self->diffs[output->buffer];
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

static gboolean
run_reference (Stepper *self, const FlStep *step, GError **error)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlOutput *output = fl_step_find_output (step, i);

    if (output != NULL && output->poisoned)
      g_clear_pointer (&self->known[i], g_bytes_unref);
    self->reference_buffers[i] =
        (FlReferenceBuffer){ self->known[i] != NULL ? fl_block_data (self->known[i]) : NULL };
    if (output != NULL && !take_expected (self, output, error))
      return FALSE;
  }
  self->source.simulation->config.scenario->reference (self->source.simulation, step,
                                                       self->reference_buffers);
  return end_stage (self, FL_STAGE_REFERENCE, error);
}

static void
judge_buffer (Stepper *self, Flight *flight, guint index, FlFrame *frame)
{
  const FlOutput *output = fl_step_find_output (flight->step, index);
  FlCheck check = { self->diffs[index], index, flight->step->index, flight->step->label,
                    .is_input = output == NULL };

  self->diffs[index] = (FlDiff){ 0 };
  check.diff.buffer = fl_case_buffer (self->work, index);
  check.diff.actual = g_steal_pointer (&flight->reads[index]);
  if (check.is_input)
    check.diff.expected = g_bytes_ref (self->known[index]);
  fl_diff_compute (&check.diff, self->source.pool);

  if (output != NULL) {
    check.shown = output->shown;
    check.owners = output->owners;
    g_clear_pointer (&self->known[index], g_bytes_unref);
    self->known[index] =
        g_bytes_ref (check.diff.cells_wrong > 0 ? check.diff.expected : check.diff.actual);
  }
  fl_frame_add_check (frame, &check);
}

static gboolean
judge_oldest (Stepper *self, FlFrame *frame, GError **error)
{
  Flight *flight = flight_at (self, 0);
  guint64 wrong_before = frame->cells_wrong;

  if (!run_reference (self, flight->step, error) ||
      !fl_worker_wait (self->source.worker, flight->ticket, error))
    return FALSE;
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (flight->reads[i] != NULL)
      judge_buffer (self, flight, i, frame);

  frame->number = flight->step->frame;
  if (wrong_before == 0) {
    frame->shown_step = flight->step->index;
    memcpy (frame->notes, flight->step->notes, sizeof frame->notes);
  }
  self->oldest = (self->oldest + 1) % FLIGHTS;
  self->n_planned--;
  self->n_submitted--;

  if (frame->cells_wrong > wrong_before) {
    self->wary_steps = CLEAN_STEPS_BEFORE_RUNNING_AHEAD;
    if (!rewind_device (self, error))
      return FALSE;
  } else if (self->wary_steps > 0) {
    self->wary_steps--;
  }
  return end_stage (self, FL_STAGE_COMPARE, error);
}

static gboolean
advance (FlSource *source, FlFrame *frame, gboolean run_ahead, GError **error)
{
  Stepper *self = (Stepper *) source;
  gboolean ends_frame;

  if (self->n_submitted > 0 && flight_at (self, 0)->plant != source->plant &&
      !rewind_device (self, error))
    return FALSE;

  do {
    self->stage_start_us = g_get_monotonic_time ();
    if (self->n_submitted == 0 && !submit_step (self, error))
      return FALSE;
    ends_frame = flight_at (self, 0)->step->ends_frame;
    if ((run_ahead || !ends_frame) && self->wary_steps == 0 && source->stage_seconds == NULL &&
        !submit_step (self, error))
      return FALSE;
    if (!judge_oldest (self, frame, error))
      return FALSE;
  } while (!ends_frame);
  return TRUE;
}

static void
stepper_free (FlSource *source)
{
  Stepper *self = (Stepper *) source;

  for (guint i = 0; i < FLIGHTS; i++) {
    drop_reads (&self->flights[i]);
    fl_step_free (self->flights[i].step);
  }
  for (guint i = 0; i < FL_MAX_BUFFERS; i++) {
    g_clear_pointer (&self->known[i], g_bytes_unref);
    fl_diff_clear (&self->diffs[i]);
  }
  fl_launch_free (self->planted_launch);
  g_free (self);
}

FlSource *
fl_stepper_new (const FlSource *base, GError **error)
{
  Stepper *self = g_new0 (Stepper, 1);

  self->source = *base;
  self->source.advance = advance;
  self->source.free = stepper_free;
  self->work = base->simulation->work;
  self->planted_launch = fl_launch_new ();
  self->next_frame = 1;
  for (guint i = 0; i < FLIGHTS; i++)
    self->flights[i].step = fl_step_new ();

  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->work, i);

    fl_worker_allocate (base->worker, i, buffer->name, fl_buffer_size (buffer));
    self->known[i] = buffer->contents != NULL ? g_bytes_ref (buffer->contents) : NULL;
    self->stale[i] = TRUE;
  }
  if (fl_worker_finish (base->worker, error))
    return &self->source;
  stepper_free (&self->source);
  return NULL;
}
